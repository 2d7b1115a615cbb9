import { messageOf } from '../errors.js';
import type { JsonObject } from '../json/values.js';
import { type Found, findArgument } from './arguments.js';
import { type Memo, spend } from './budget.js';
import {
  allOf,
  anyOf,
  type Condition,
  Doubt,
  type Outcome,
  type Reading,
  remembered,
} from './conditions/condition.js';
import { CONDITION_NAMES, makeCondition } from './conditions/index.js';
import type { Conditions } from './rule.js';

/** The conditions on one argument, ready to judge. */
interface Entry {
  conditions: Condition[];
  present?: boolean;
  not?: Entry;
}

export type When = (args: JsonObject, inputSchema: JsonObject, reading: Reading) => Promise<WhenResult>;

export interface WhenResult {
  matched: boolean;
  /** Names the entry that failed, or that matched only because it cannot be judged. */
  note?: string;
}

async function compileEntry(settings: Conditions, configFolder: string): Promise<Entry> {
  const conditions: Condition[] = [];
  for (const name of CONDITION_NAMES) {
    const setting = settings[name];
    if (setting !== undefined) conditions.push(await makeCondition(name, setting, configFolder));
  }
  return {
    conditions,
    present: settings.present,
    not: settings.not && (await compileEntry(settings.not, configFolder)),
  };
}

const negate = (outcome: Outcome): Outcome => (outcome instanceof Doubt ? outcome : !outcome);
const judgesValues = (entry: Entry): boolean =>
  entry.conditions.length > 0 || (!!entry.not && judgesValues(entry.not));

function splitterOf(entry: Entry): Condition | undefined {
  return entry.conditions.find((condition) => condition.split) ?? (entry.not && splitterOf(entry.not));
}

function judgeItem(entry: Entry, value: unknown, part: unknown, reading: Reading): Outcome {
  spend(reading, 5);
  const outcomes = entry.conditions.map((condition) => {
    const item = condition.split ? part : value;
    return item instanceof Doubt ? item : condition.test(item, reading);
  });
  if (entry.present !== undefined) outcomes.push(entry.present);
  if (entry.not)
    outcomes.push(negate(judgeItem(entry.not, value, part, { ...reading, certain: !reading.certain })));
  return allOf(outcomes);
}

function judgePresence(entry: Entry, present: boolean): boolean {
  return (entry.present ?? present) === present && !(entry.not && judgePresence(entry.not, present));
}

function judgeWithoutItems(entry: Entry, { present, omitted }: Found): Outcome {
  if (!judgesValues(entry)) return judgePresence(entry, present);
  if (entry.present === false) return !present;
  // The server fills in a value of its own, and "anything but" cannot vouch for it.
  if (entry.not && omitted && !present && !entry.present) return new Doubt('give it explicitly');
  return false;
}

async function judgeEntry(entry: Entry, found: Found, reading: Reading): Promise<Outcome> {
  const splitter = splitterOf(entry);
  const outcomes: Outcome[] = [];
  for (const value of found.values) {
    if (value instanceof Doubt) {
      outcomes.push(value);
      continue;
    }
    const parts = splitter?.split ? await splitter.split(value, reading) : [value];
    for (const part of parts instanceof Doubt ? [parts] : parts)
      outcomes.push(judgeItem(entry, value, part, reading));
  }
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
  const entries: { argument: string; memoKey: string; entry: Entry }[] = [];
  for (const [argument, settings] of Object.entries(when)) {
    try {
      entries.push({
        argument,
        memoKey: `argument:${argument}`,
        entry: await compileEntry(settings, configFolder),
      });
    } catch (error) {
      throw new Error(`The condition on "${argument}" is not usable: ${messageOf(error)}`);
    }
  }
  return async (args, inputSchema, reading) => {
    const { memo } = reading;
    let result: WhenResult = { matched: true };
    for (const { argument, memoKey, entry } of entries) {
      const found = remembered(reading, memoKey, () => findArgument(argument, args, inputSchema, memo));
      const outcome = await judgeEntry(entry, found, reading);
      if (outcome === false) return { matched: false, note: `"${argument}" does not fit` };
      if (outcome instanceof Doubt)
        result = {
          matched: !reading.certain,
          note: `"${givenOf(argument, args, inputSchema, memo)}" cannot be judged: ${outcome.advice}`,
        };
      if (!result.matched) break;
    }
    return result;
  };
}
