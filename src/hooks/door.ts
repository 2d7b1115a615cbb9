import type { Call } from '../call/call.js';
import { deciderOf, denied, THE_PROXY } from '../call/decision.js';
import type { Permit } from '../gate/gate.js';
import { editNotice, refusalText } from '../gate/refusal.js';
import { digest } from '../json/digest.js';
import { stringify } from '../json/values.js';
import type { Runtime } from '../runtime.js';
import { maskSecrets } from '../text/secrets.js';
import { shorten } from '../text/visible.js';
import { labelOf } from '../tools/tool.js';
import { callFor } from './call.js';
import type { HookClient, HookEvent, Reply, ToolEvent } from './client.js';
import { type Conversation, noteProject } from './project.js';
import { onPrompt } from './prompt.js';
import { keepRunning, runningAbout, takeRunning } from './running.js';

type At<Moment> = Extract<HookEvent, { moment: Moment }>;

const NOTHING: Reply = { say: 'nothing' };
const JUDGED: Reply = { say: 'allow', reason: 'The approval proxy has allowed this call.' };
const NO_PAGE = 'The user can answer with "mcp-approval-proxy inbox" or "mcp-approval-proxy review".';

const isByDefault = ({ origin }: Permit) =>
  !origin?.by && origin?.verdict?.findings.every(({ id }) => id === 'default');

/** One event of one client, put to the gate. */
export class Door {
  constructor(
    private readonly runtime: Runtime,
    private readonly client: HookClient,
    /** What the call gets from its process. */
    private readonly lifeline: Pick<Call, 'signal' | 'progress'>,
  ) {}

  async answer(event: HookEvent): Promise<Reply> {
    const who = { caller: this.client.name, conversation: event.conversation };
    if (event.moment === 'before') return this.#before(who, event);
    if (event.moment === 'after') return this.#after(who, event);
    if (event.moment === 'permission') {
      const calls = await runningAbout(this.runtime.store, who, this.#subjectsOf(event.tool));
      return calls.length > 0 && calls.every(({ isVouchedFor }) => isVouchedFor) ? JUDGED : NOTHING;
    }
    await onPrompt(this.runtime, { ...who, project: event.workspace ?? event.cwd }, event.text);
    return NOTHING;
  }

  #subjectsOf(tool: ToolEvent): string[] {
    return (this.client.subjectsOf?.(tool) ?? []).map(digest);
  }

  async #before(who: Conversation, event: At<'before'>): Promise<Reply> {
    const { store, gate, config } = this.runtime;
    const { tool, cwd } = event;
    const [judged] = event.mayRepeat ? await runningAbout(store, who, this.#subjectsOf(tool)) : [];
    if (judged) {
      // One decision answers for one repeat.
      await keepRunning(store, who, tool.name, { ...judged, subjects: [] });
      return judged.isVouchedFor ? JUDGED : NOTHING;
    }
    const project = await noteProject(store, who, event.workspace ?? cwd);
    const call = await callFor(this.client, tool, { ...who, cwd, project }, config);
    if (!call) return NOTHING;
    const decision = await gate.decide({ ...call, ...this.lifeline });
    if (decision.status === 'approved') return this.#letRun(who, event, decision);
    const reason = refusalText(labelOf(call.tool), decision);
    // The page may go with this process.
    return { say: 'deny', reason: decision.status === 'pending' ? `${reason} ${NO_PAGE}` : reason };
  }

  async #letRun(who: Conversation, event: At<'before'>, permit: Permit): Promise<Reply> {
    const { store, gate, leases } = this.runtime;
    const { call, origin, runs, arguments: edited } = permit;
    if (edited && !this.client.takesEdit(event.tool, edited)) {
      await gate.report(permit, { outcome: 'cancelled', ms: 0 });
      const wanted = shorten(stringify(maskSecrets(edited)), 4000);
      const refusal = denied('The approver changed its arguments, and this client cannot take that change.', {
        by: THE_PROXY,
        next: `Make the call again with: ${wanted}`,
      });
      return { say: 'deny', reason: refusalText(labelOf(call.tool), refusal) };
    }
    const isVouchedFor = edited !== undefined || !(event.keepsOwnChecks || isByDefault(permit));
    await keepRunning(store, who, event.tool.name, {
      ...{ id: call.id, tool: call.tool, serverId: call.serverId, site: call.site },
      origin: { by: origin?.by, requestId: origin?.requestId, answered: origin?.answered },
      isEdited: edited !== undefined,
      digests: [call.arguments, runs].map(digest),
      subjects: event.mayRepeat ? [] : this.#subjectsOf({ ...event.tool, args: runs }),
      isVouchedFor,
      holder: leases.holder,
      startedAt: Date.now(),
    });
    return isVouchedFor ? { say: 'allow', reason: `Allowed by ${deciderOf(origin)}.`, edited } : NOTHING;
  }

  async #after(who: Conversation, { tool: used, result }: At<'after'>): Promise<Reply> {
    const { store, gate } = this.runtime;
    const running = await takeRunning(store, who, used);
    if (!running) return NOTHING;
    const { id, tool, serverId, site, origin, isEdited, startedAt } = running;
    const runs = used.args;
    const call = { id, tool, serverId, site, ...who, arguments: runs };
    const permit: Permit = { status: 'approved', call, origin, runs, arguments: isEdited ? runs : undefined };
    await gate.report(permit, { ...result, ms: result.ms ?? Date.now() - startedAt });
    return { say: 'nothing', note: isEdited ? editNotice(runs) : undefined };
  }
}
