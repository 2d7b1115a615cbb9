import type { Call } from '../call/call.js';
import type { Approval } from '../call/decision.js';
import { type Effect, unjudged } from '../effects/effect.js';
import type { JsonObject } from '../json/values.js';
import { OverBudget } from '../policy/budget.js';
import { evaluate } from '../policy/evaluate.js';
import { decide, type Finding } from '../policy/verdict.js';
import type { Context, Ruled } from './context.js';

export interface Ruling extends Ruled {
  /** The arguments that it is about, as an approver would edit them. */
  arguments: JsonObject;
  /** What would run, where the tool's schema makes something else of them. */
  parsed?: JsonObject;
}

type Rules = Pick<Context, 'regime' | 'stages'>;

function unlessTooLarge(error: unknown): Effect[] {
  if (error instanceof OverBudget) return [unjudged(error.message)];
  throw error;
}

async function rule(call: Call, { regime, stages }: Rules) {
  const policy = call.isResource ? regime.policy.forResources() : regime.policy;
  const subject = { ...call, memo: new Map(), past: stages.find(({ pastOf }) => pastOf)?.pastOf?.(call) };
  const findings: Finding<never>[] = [];
  for (const stage of stages)
    if (stage.findings && !call.isResource) findings.push(...(await stage.findings(subject)));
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

const running = (call: Call, ruling: Ruling) => ({ ...call, arguments: ruling.parsed ?? ruling.arguments });

/** Counts a call that someone allowed, and gives its approval. */
export async function admittedOn(
  approval: Approval,
  call: Call,
  ruling: Ruling,
  { stages }: Rules,
): Promise<Approval> {
  for (const stage of stages) await stage.admitApproved?.(running(call, ruling), ruling);
  return { ...approval, origin: { ...approval.origin, effects: ruling.effects } };
}

/** Counts an allowed call. Past a limit, the ruling is an ask. */
export async function admitted(call: Call, ruling: Ruling, { stages }: Rules): Promise<Ruling> {
  if (ruling.action !== 'allow') return ruling;
  for (const stage of stages) {
    const findings = await stage.admit?.(running(call, ruling), ruling);
    if (findings?.length) return { ...ruling, ...decide(ruling.findings, findings) };
  }
  return ruling;
}
