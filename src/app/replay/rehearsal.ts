import { dryRun } from '../../approval/judge.js';
import { conversations } from '../../approval/stages/conversation.js';
import { Conversation } from '../../approval/stages/conversations/conversation.js';
import { FactsInMemory } from '../../approval/stages/conversations/facts.js';
import { askOf, DEMAND } from '../../call/ask.js';
import type { Call } from '../../call/call.js';
import type { Effect } from '../../call/effect.js';
import { labelOf, type ToolDefinition } from '../../call/tool.js';
import type { PastCall } from '../../clients/past-call.js';
import type { Judgement } from '../../policy/judgement.js';
import { type Lesson, lessonFor } from '../../policy/learning/lesson.js';
import type { Scoped } from '../../policy/learning/scope.js';
import { Policy } from '../../policy/policy.js';
import { PolicyRule } from '../../policy/policy-rule.js';
import type { Config } from '../config/load.js';
import { inSandbox, siteOf } from '../config/sites.js';

export interface Rehearsed {
  call: PastCall;
  judgement: Judgement;
  effects: Effect[];
  learned?: Lesson;
}

const tools = new Map<string, ToolDefinition>();

export function subjectOf(past: PastCall, config: Config): Scoped & { caller: string } {
  const { server, tool: name, project, cwd } = past;
  const tool = tools.get(labelOf({ server, name })) ?? { server, name, inputSchema: {} };
  tools.set(labelOf(tool), tool);
  const usual = siteOf(config, server);
  const site = inSandbox(config, tool, {
    ...usual,
    project: project ?? cwd ?? usual.project,
    cwd: cwd ?? project ?? usual.cwd,
  });
  return {
    tool,
    arguments: past.arguments,
    caller: server,
    site,
    descriptions: config.policy.descriptionsFor({ tool, site }),
  };
}

/** A judge of past calls, which keeps their conversations in memory. */
export function judgeInMemory(config: Config) {
  const facts = new FactsInMemory();
  const following = conversations(facts, config.policy);
  return {
    facts,
    judge: dryRun(config, { pastOf: (call) => new Conversation(facts, call) }),
    async noteRun(call: Call, judgement: Judgement): Promise<void> {
      // What was asked about did run, so a person allowed it.
      const answered = judgement.action === 'ask' ? { ask: askOf([], DEMAND.person) } : undefined;
      await following.beforeRun?.({ status: 'approved', call, runs: call.arguments, answered, judgement });
    },
  };
}

/** Judges past calls in order, and runs none. With `learns`, it takes every "always allow" that is offered. */
export async function* rehearse(
  config: Config,
  calls: PastCall[],
  learns = false,
): AsyncGenerator<Rehearsed> {
  const rules = { ...config };
  const { judge, noteRun } = judgeInMemory(rules);
  for (const call of calls) {
    const subject = { ...subjectOf(call, config), conversation: call.conversation ?? undefined };
    const judgement = await judge(subject);
    const learned = learns && judgement.action === 'ask' ? await lessonFor(subject, judgement) : undefined;
    const added = learned?.map((one) => new PolicyRule<never>(one, 'a learned rule', config.folder));
    if (added) rules.policy = rules.policy.mergedWith(new Policy(added));
    if (judgement.action !== 'deny' && !call.refused)
      await noteRun({ id: '', serverId: '', ...subject }, judgement);
    yield { call, judgement, effects: await judgement.effects(), learned };
  }
}
