import type { Call } from '../call/call.js';
import { type Effect, unjudged } from '../effects/effect.js';
import type { JsonObject } from '../json/values.js';
import { OverBudget } from '../policy/budget.js';
import { evaluate } from '../policy/evaluate.js';
import type { Trial } from '../policy/policy-rule.js';
import { decide, type Finding, type Verdict } from '../policy/verdict.js';
import type { Context } from './context.js';
import type { Strategy } from './traits.js';

/** A verdict, with all that led to it. */
export interface Ruling extends Verdict<Strategy> {
  /** The arguments that it is about, as an approver would edit them. */
  arguments: JsonObject;
  /** What would run, where the tool's schema makes something else of them. */
  parsed?: JsonObject;
  trials: Trial<Strategy>[];
  effects(): Promise<Effect[]>;
}

type Rules = Pick<Context, 'regime' | 'stages'>;

function unlessTooLarge(error: unknown): Effect[] {
  if (error instanceof OverBudget) return [unjudged(error.message)];
  throw error;
}

async function rule(call: Call, { regime: { policy }, stages }: Rules) {
  const subject = { ...call, memo: new Map() };
  const findings: Finding<never>[] = [];
  for (const stage of stages) if (stage.findings) findings.push(...(await stage.findings(subject)));
  const verdict = await evaluate(policy, subject, findings);
  return { ...verdict, effects: () => policy.effectsOf(subject).catch(unlessTooLarge) };
}

/** What the rules and the stages say of a call. It changes nothing, so a dry run is this alone. */
export async function rulingOn(call: Call, rules: Rules, args = call.arguments): Promise<Ruling> {
  const parsed = await call.parse?.(args);
  const sent = parsed ? args : args === call.arguments ? call.sent : undefined;
  // The schema describes what is sent, and says nothing of what it is turned into.
  const tool = parsed ? { ...call.tool, inputSchema: {} } : call.tool;
  const ruling = {
    ...(await rule({ ...call, tool, arguments: parsed ?? args }, rules)),
    arguments: args,
    parsed,
  };
  if (!sent) return ruling;
  // What runs is judged. A rule against the call as it was sent holds too.
  const { findings } = await rule({ ...call, arguments: sent }, rules);
  const isNew = ({ id }: Finding<unknown>) => !ruling.findings.some((other) => other.id === id);
  const against = findings.filter((finding) => finding.action !== 'allow' && finding.id !== 'default');
  return { ...ruling, ...decide(ruling.findings, against.filter(isNew)) };
}

/** Counts an allowed call. Past a limit, the ruling is an ask. */
export async function admitted(call: Call, ruling: Ruling, { stages }: Rules): Promise<Ruling> {
  if (ruling.action !== 'allow') return ruling;
  for (const stage of stages) {
    const findings = await stage.admit?.({ ...call, arguments: ruling.parsed ?? ruling.arguments }, ruling);
    if (findings?.length) return { ...ruling, ...decide(ruling.findings, findings) };
  }
  return ruling;
}
