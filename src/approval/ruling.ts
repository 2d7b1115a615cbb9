import { type Call, withArguments } from '../call/call.js';
import type { Approval } from '../call/decision.js';
import { type Effect, unjudged } from '../effects/effect.js';
import type { JsonObject } from '../json/values.js';
import { type Memo, OverBudget } from '../policy/budget.js';
import { evaluate } from '../policy/evaluate.js';
import { decide, type Finding } from '../policy/verdict.js';
import type { Checked, Context, Ruled } from './context.js';

export interface Ruling extends Ruled {
  /** The arguments that it is about, as an approver would edit them. */
  arguments: JsonObject;
  memo: Memo;
  /** What would run, where the tool's schema makes something else of them. */
  parsed?: JsonObject;
}

type Rules = Pick<Context, 'regime' | 'stages'>;

function unlessTooLarge(error: unknown): Effect[] {
  if (error instanceof OverBudget) return [unjudged(error.message)];
  throw error;
}

/** Judges the call as if it had this tool and these arguments. */
async function rule(
  call: Call,
  tool: Call['tool'],
  args: JsonObject,
  { regime, stages }: Rules,
): Promise<Ruling> {
  const policy = call.isResource ? regime.policy.forResources() : regime.policy;
  const { caller, site, pinChange } = call;
  const past = stages.find(({ pastOf }) => pastOf)?.pastOf?.(call);
  const subject: Checked = { tool, arguments: args, caller, site, pinChange, memo: new Map(), past };
  const guards: Finding<never>[] = [];
  for (const stage of stages)
    if (stage.findings && !call.isResource) guards.push(...(await stage.findings(subject)));
  const { action, findings, trials } = await evaluate(policy, subject, guards);
  const effects = () => policy.effectsOf(subject).catch(unlessTooLarge);
  return { action, findings, trials, effects, memo: subject.memo, arguments: args };
}

/** What the rules and the stages say of a call. It changes nothing, so a dry run is this alone. */
export async function rulingOn(call: Call, rules: Rules, args = call.arguments): Promise<Ruling> {
  const parsed = call.parse && (await call.parse(args));
  const sent = parsed ? args : args === call.arguments ? call.sent : undefined;
  // The schema describes what is sent, and says nothing of what it is turned into.
  const ruling = parsed
    ? { ...(await rule(call, { ...call.tool, inputSchema: {} }, parsed, rules)), arguments: args, parsed }
    : await rule(call, call.tool, args, rules);
  if (!sent) return ruling;
  // What runs is judged. A rule against the call as it was sent holds too.
  const { findings } = await rule(call, call.tool, sent, rules);
  const isNew = ({ id }: Finding<unknown>) => !ruling.findings.some((other) => other.id === id);
  const against = findings.filter((finding) => finding.action !== 'allow' && finding.id !== 'default');
  return { ...ruling, ...decide(ruling.findings, against.filter(isNew)) };
}

const running = (call: Call, ruling: Ruling) => withArguments(call, ruling.parsed ?? ruling.arguments);

/** Counts a call that someone allowed, and gives its approval. */
export async function admittedOn(
  approval: Approval,
  call: Call,
  ruling: Ruling,
  { stages }: Rules,
): Promise<Approval> {
  for (const stage of stages) await stage.admitApproved?.(running(call, ruling), ruling);
  return { ...approval, origin: { ...approval.origin, effects: ruling.effects, memo: ruling.memo } };
}

/** Counts an allowed call. Past a limit, the ruling is an ask. */
export async function admitted(call: Call, ruling: Ruling, { stages }: Rules): Promise<Ruling> {
  if (ruling.action !== 'allow') return ruling;
  for (const stage of stages) {
    const findings = stage.admit && (await stage.admit(running(call, ruling), ruling));
    if (findings?.length) return { ...ruling, ...decide(ruling.findings, findings) };
  }
  return ruling;
}
