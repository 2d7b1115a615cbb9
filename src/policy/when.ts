import { messageOf } from '../base/errors.js';
import type { JsonObject } from '../base/json/values.js';
import { type Found, findArgument } from '../call/arguments.js';
import { type Memo, remembered } from '../call/budget.js';
import { allOf, anyOf, Doubt, type Outcome, type Reading } from '../call/condition.js';
import { compileEntry, conditionsIn, type Entry, judgeItem } from './entry.js';
import type { Conditions } from './rule.js';

export type When = (args: JsonObject, inputSchema: JsonObject, reading: Reading) => Promise<WhenResult>;

export interface WhenResult {
  matched: boolean;
  /** Names the entry that failed, or that matched only because it cannot be judged. */
  note?: string;
}

function judgePresence(entry: Entry, present: boolean): boolean {
  return (entry.present ?? present) === present && !(entry.not && judgePresence(entry.not, present));
}

function judgeWithoutItems(entry: Entry, { present, omitted }: Found): Outcome {
  if (conditionsIn(entry).length === 0) return judgePresence(entry, present);
  if (entry.present === false) return !present;
  // The server fills in a value of its own, and "anything but" cannot vouch for it.
  if (entry.not && omitted && !present && !entry.present) return new Doubt('give it explicitly');
  return false;
}

/** Each command or statement in each value is judged by itself. A value with no such parts is judged whole. */
async function judgeEntry(entry: Entry, found: Found, reading: Reading): Promise<Outcome> {
  const split = conditionsIn(entry).find((condition) => condition.split)?.split;
  const outcomes: Outcome[] = [];
  for (const value of found.values) {
    if (value instanceof Doubt) {
      outcomes.push(value);
      continue;
    }
    const parts = split ? await split(value, reading) : [value];
    for (const part of parts instanceof Doubt ? [parts] : parts)
      outcomes.push(judgeItem(entry, value, part, reading));
  }
  if (outcomes.length === 0) return judgeWithoutItems(entry, found);
  return reading.certain ? allOf(outcomes) : anyOf(outcomes);
}

/** Those of `a|b` that the call has, which are the ones that the model can mend. */
function givenOf(argument: string, args: JsonObject, inputSchema: JsonObject, memo: Memo): string {
  const given = argument.split('|').filter((name) => findArgument(name, args, inputSchema, memo).present);
  return given.join('|') || argument;
}

export async function compileWhen(when: Record<string, Conditions>, configFolder: string): Promise<When> {
  const entries: { argument: string; entry: Entry }[] = [];
  for (const [argument, settings] of Object.entries(when)) {
    try {
      entries.push({ argument, entry: await compileEntry(settings, configFolder) });
    } catch (error) {
      throw new Error(`The condition on "${argument}" is not usable: ${messageOf(error)}`);
    }
  }
  return async (args, inputSchema, reading) => {
    const { memo } = reading;
    let result: WhenResult = { matched: true };
    for (const { argument, entry } of entries) {
      const find = () => findArgument(argument, args, inputSchema, memo);
      const outcome = await judgeEntry(entry, remembered(reading, `argument:${argument}`, find), reading);
      if (outcome === false) return { matched: false, note: `"${argument}" does not fit` };
      if (outcome instanceof Doubt)
        result = {
          matched: !reading.certain,
          note: `The argument "${givenOf(argument, args, inputSchema, memo)}" cannot be judged: ${outcome.advice}`,
        };
      if (!result.matched) break;
    }
    return result;
  };
}
