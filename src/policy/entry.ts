import { spend } from '../call/budget.js';
import { allOf, type Condition, Doubt, type Outcome, type Reading } from '../call/condition.js';
import { CONDITION_NAMES, makeCondition } from './conditions/index.js';
import type { Conditions } from './rule.js';

/** The conditions on one argument or one kind of effect, ready to judge. */
export interface Entry {
  conditions: Condition[];
  present?: boolean;
  not?: Entry;
}

export async function compileEntry(settings: Conditions, configFolder: string): Promise<Entry> {
  const conditions: Condition[] = [];
  for (const name of CONDITION_NAMES) {
    const setting = settings[name];
    if (setting !== undefined) conditions.push(await makeCondition(name, setting, configFolder, settings));
  }
  return {
    conditions,
    present: settings.present,
    not: settings.not && (await compileEntry(settings.not, configFolder)),
  };
}

export const conditionsIn = ({ conditions, not }: Entry): Condition[] => [
  ...conditions,
  ...(not ? conditionsIn(not) : []),
];

const negate = (outcome: Outcome): Outcome => (outcome instanceof Doubt ? outcome : !outcome);

/** `part` is the command or statement of the value that is being judged. */
export function judgeItem(entry: Entry, value: unknown, part: unknown, reading: Reading): Outcome {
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
