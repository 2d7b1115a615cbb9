import { fromUnits, toUnits } from '../base/json/decimal.js';
import { digest } from '../base/json/digest.js';
import { clock } from '../base/time.js';
import { findArgument } from '../call/arguments.js';
import type { Call } from '../call/call.js';
import type { Policy } from '../policy/policy.js';
import type { PolicyRule, Trial } from '../policy/policy-rule.js';
import type { Span, Tallies, Tally } from '../policy/tallies.js';
import type { Finding } from '../policy/verdict.js';

type Rule = PolicyRule<unknown>;
type InForce = { policy: Policy<unknown>; home?: string };

export const LIMIT_PREFIX = 'limit:';
/** So that a period which is made longer still finds what came before. */
const KEPT_AT_LEAST_SECONDS = 86_400;

/** A list adds up. There is no amount if any of it is missing, negative or not a plain decimal. */
function amountIn({ tool, arguments: args }: Call, name: string): bigint | undefined {
  const amounts = findArgument(name, args, tool.inputSchema, new Map()).values.map(toUnits);
  const isReadable = amounts.length > 0 && amounts.every((amount) => amount !== undefined);
  return isReadable ? amounts.reduce((sum, amount) => sum + amount, 0n) : undefined;
}

/** The rules with a limit that allow the call, whether or not a stricter rule asks about it too. */
export const limitedIn = (trials: Trial<unknown>[]): Rule[] => [
  ...new Map(
    trials.filter(({ matched, rule }) => matched && rule.rule.limit).map(({ rule }) => [rule.id, rule]),
  ).values(),
];

const counterOf = ({ caller = '' }: Call, rule: Rule) => digest([caller, rule.id]);
const startOf = ({ rule }: Rule) => clock.now() - (rule.limit?.seconds ?? 0) * 1000;

const spanOf = (call: Call, limited: Rule[]): Span => ({
  caller: call.caller ?? '',
  counters: limited.map((rule) => counterOf(call, rule)),
  since: Math.min(...limited.map(startOf)),
});

/**
 * A rule's own tallies, and those that it may have made before an edit: with another limit, or as a rule for the same
 * tool that is gone from the config.
 */
function talliesOf(rule: Rule, all: Tally[], call: Call, { policy, home = '' }: InForce): Tally[] {
  const limited = policy.rules.filter((other) => other.rule.limit);
  const [counters, scopes] = [limited.map((one) => counterOf(call, one)), limited.map((one) => one.idWith())];
  const isInherited = ({ counter, scope, server, tool, ...tally }: Tally) =>
    !counters.includes(counter) &&
    [home, ''].includes(tally.home) &&
    (scopes.includes(scope) ? scope === rule.idWith() : rule.names({ server, name: tool, inputSchema: {} }));
  const own = counterOf(call, rule);
  return all.filter((tally) => tally.time > startOf(rule) && (tally.counter === own || isInherited(tally)));
}

/** A call that two earlier rules counted is still one call. A program may give several calls one id, and those are not. */
function eachCallOnce(tallies: Tally[]): Tally[] {
  const counterOfCall = new Map(tallies.map(({ call_id, counter }) => [call_id, counter]));
  return tallies.filter(({ call_id, counter }) => counterOfCall.get(call_id) === counter);
}

function whyNoRoom(rule: Rule, tallies: Tally[], call: Call): string | undefined {
  const { calls = Infinity, seconds, sum, max } = rule.rule.limit ?? {};
  if (sum) {
    const added = eachCallOnce(
      tallies.filter((tally) => tally.amount !== '0' && [sum, ''].includes(tally.sum)),
    );
    const [spent, amount] = [
      added.reduce((total, tally) => total + BigInt(tally.amount), 0n),
      amountIn(call, sum),
    ];
    const budget = toUnits(max) ?? 0n;
    const wanted =
      amount === undefined ? 'has no amount of 0 or more that can be read' : `is for ${fromUnits(amount)}`;
    if (amount === undefined || spent + amount > budget)
      return `It allows "${sum}" to add up to ${fromUnits(budget)} in ${seconds} s. ${fromUnits(spent)} is used, and this call ${wanted}.`;
  }
  const isFull = eachCallOnce(tallies.filter(({ counts }) => counts)).length >= calls;
  return isFull ? `It allows ${calls} in ${seconds} s, and those are used up.` : undefined;
}

function exceeded(limited: Rule[], all: Tally[], call: Call, rules: InForce): Finding<never>[] {
  return limited.flatMap((rule) => {
    const reason = whyNoRoom(rule, talliesOf(rule, all, call, rules), call);
    const label = `the limit of ${rule.label}`;
    return reason ? { id: LIMIT_PREFIX + rule.id, action: 'ask', label, reason, needsPerson: true } : [];
  });
}

/** Counts calls against the limits of the rules that allow them. */
export class Limits {
  constructor(private readonly tallies: Tallies) {}

  /** One for each limit that has no room for the call. */
  async findings(call: Call, trials: Trial<unknown>[], rules: InForce): Promise<Finding<never>[]> {
    const limited = call.continues ? [] : limitedIn(trials);
    return limited.length === 0
      ? []
      : exceeded(limited, await this.tallies.within(spanOf(call, limited)), call, rules);
  }

  /**
   * False if another call has taken the room since this one was judged. A call that `isOverruled` needs no room: it is
   * charged to the budgets, and is not counted.
   */
  async take(call: Call, trials: Trial<unknown>[], rules: InForce, isOverruled: boolean): Promise<boolean> {
    const limited = call.continues ? [] : limitedIn(trials);
    if (limited.length === 0) return true;
    const { id, caller = '', tool } = call;
    const time = clock.now();
    const added = limited.map((rule): Tally => {
      const { calls, sum = '', seconds = 0 } = rule.rule.limit ?? {};
      return {
        counter: counterOf(call, rule),
        scope: rule.idWith(),
        caller,
        home: rules.home ?? '',
        server: tool.server,
        tool: tool.name,
        call_id: id,
        counts: Number(calls !== undefined && !isOverruled),
        sum,
        amount: String((sum && amountIn(call, sum)) || 0),
        time,
        expires_at: time + Math.ceil(Math.max(seconds, KEPT_AT_LEAST_SECONDS) * 1000),
      };
    });
    const hasRoom = (there: Tally[]) => isOverruled || exceeded(limited, there, call, rules).length === 0;
    return this.tallies.addIf(spanOf(call, limited), hasRoom, added);
  }

  /** For a call that never reached its tool. */
  async giveBack({ id, continues }: Call, { policy }: InForce): Promise<void> {
    if (!continues && policy.rules.some(({ rule }) => rule.limit)) await this.tallies.remove(id);
  }
}
