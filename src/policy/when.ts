import { messageOf } from '../base/errors.js';
import type { JsonObject } from '../base/json/values.js';
import { type Found, findArgument } from '../call/arguments.js';
import type { Memo } from '../call/budget.js';
import { remembered } from '../call/budget.js';
import { allOf, anyOf, type Condition, Doubt, type Outcome, type Reading } from '../call/condition.js';
import { compileEntry, conditionsIn, type Entry, judgeItem } from './entry.js';
import type { Conditions } from './rule.js';

export type When = (args: JsonObject, inputSchema: JsonObject, reading: Reading) => Promise<WhenResult>;

type Split = Required<Condition>['split'];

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

/** An outcome for each command or statement in each value. */
async function judgeParts(
  entry: Entry,
  split: Split,
  { values }: Found,
  reading: Reading,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const value of values) {
    if (value instanceof Doubt) {
      outcomes.push(value);
      continue;
    }
    const parts = await split(value, reading);
    for (const part of parts instanceof Doubt ? [parts] : parts)
      outcomes.push(judgeItem(entry, value, part, reading));
  }
  return outcomes;
}

const judgeValues = (entry: Entry, { values }: Found, reading: Reading) =>
  values.map((value) => (value instanceof Doubt ? value : judgeItem(entry, value, value, reading)));

function judgeEntry(entry: Entry, found: Found, outcomes: Outcome[], reading: Reading): Outcome {
  if (outcomes.length === 0) return judgeWithoutItems(entry, found);
  if (reading.certain) return allOf(outcomes);
  return anyOf(outcomes);
}

/** Those of `a|b` that the call has, which are the ones that the model can mend. */
function givenOf(argument: string, args: JsonObject, inputSchema: JsonObject, memo: Memo): string {
  const given = argument.split('|').filter((name) => findArgument(name, args, inputSchema, memo).present);
  return given.join('|') || argument;
}

export async function compileWhen(when: Record<string, Conditions>, configFolder: string): Promise<When> {
  const entries: { argument: string; memoKey: string; entry: Entry; split?: Split }[] = [];
  for (const [argument, settings] of Object.entries(when)) {
    try {
      const entry = await compileEntry(settings, configFolder);
      const split = conditionsIn(entry).find((condition) => condition.split)?.split;
      entries.push({ argument, memoKey: `argument:${argument}`, entry, split });
    } catch (error) {
      throw new Error(`The condition on "${argument}" is not usable: ${messageOf(error)}`);
    }
  }
  return async (args, inputSchema, reading) => {
    const { memo } = reading;
    let result: WhenResult = { matched: true };
    for (const { argument, memoKey, entry, split } of entries) {
      const found = remembered(reading, memoKey, () => findArgument(argument, args, inputSchema, memo));
      const outcomes = split
        ? await judgeParts(entry, split, found, reading)
        : judgeValues(entry, found, reading);
      const outcome = judgeEntry(entry, found, outcomes, reading);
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
