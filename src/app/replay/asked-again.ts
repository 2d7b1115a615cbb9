// The prompts that a config would still raise for answered calls, kept so that further rules can be tried on them.
import { Conversation } from '../../approval/stages/conversations/conversation.js';
import { LABEL } from '../../approval/stages/conversations/facts.js';
import { withNewBudget } from '../../call/budget.js';
import type { Effect } from '../../call/effect.js';
import { projectOf } from '../../effects/project.js';
import { evaluate } from '../../policy/evaluate.js';
import type { Judgement } from '../../policy/judgement.js';
import { type Lesson, lessonFor } from '../../policy/learning/lesson.js';
import type { Scoped } from '../../policy/learning/scope.js';
import type { Past } from '../../policy/past.js';
import { Policy } from '../../policy/policy.js';
import type { Config } from '../config/load.js';
import { judgeInMemory } from './rehearsal.js';

/** A call that a person answered. */
export interface Answered extends Scoped {
  caller?: string;
  approved: boolean;
  conversation?: string;
  /** It was asked because of a label, which a call that is not among these may have brought. */
  wasLabelled?: boolean;
}

/** An approved call that rules can be learned from. */
export interface Prompt {
  call: Answered;
  judgement: Judgement;
  past: Past;
  lesson: Lesson;
}

/** The conversation as it is now, whatever later calls add to it. */
async function frozen(past: Past, call: Answered, { effects, memo }: Judgement): Promise<Past> {
  const labels = await past.labels();
  const remotes = projectOf({ site: call.site, memo })?.remotes;
  const known = new Map<Effect, boolean | undefined>();
  for (const effect of await effects()) known.set(effect, await past.knows(effect, call.arguments, remotes));
  return { labels: async () => labels, knows: async (effect) => known.get(effect) };
}

export async function promptsAmong(config: Config, answered: Answered[]): Promise<Prompt[]> {
  const { facts, judge, noteRun } = judgeInMemory(config);
  const prompts: Prompt[] = [];
  for (const [index, one] of answered.filter(({ approved }) => approved).entries()) {
    const call = { id: '', serverId: '', ...one, conversation: one.conversation ?? `alone ${index}` };
    if (call.wasLabelled) await facts.add(call, [`${LABEL}untrusted`, `${LABEL}secret`], '');
    const judgement = await judge(call);
    const lesson = await lessonFor(call, judgement);
    if (lesson) {
      const past = await frozen(new Conversation(facts, call), call, judgement);
      prompts.push({ call, judgement, lesson, past });
    }
    await noteRun(call, judgement);
  }
  return prompts;
}

/** Those of the prompts whose calls would run unasked with these rules added. */
export async function savedBy(
  rules: Lesson,
  prompts: Prompt[],
  { policy, folder }: Config,
): Promise<Prompt[]> {
  const added = new Policy(
    Policy.from<never>(rules, undefined, folder).rules,
    undefined,
    policy.descriptions,
  );
  const whole = policy.mergedWith(added);
  const saved: Prompt[] = [];
  for (const prompt of prompts) {
    const { call, past, judgement } = prompt;
    const subject = () => ({ ...call, past, memo: withNewBudget(judgement.memo) });
    // Most rules have nothing to do with most calls, which is quick to see.
    const helps = (await added.try(subject())).some(({ matched, effects }) => matched || effects?.length);
    if (helps && (await evaluate(whole, subject(), [])).action === 'allow') saved.push(prompt);
  }
  return saved;
}
