import type { Ask } from '../../approval/ask.js';
import type { ApprovalRequest, ToolCall } from '../../approval/call.js';
import { type Approval, type Decision, denied } from '../../approval/decision.js';
import type { CallHost, InboxOptions } from '../../approval/host.js';
import { readEntries } from '../../audit/history.js';
import { stampOf } from '../../card/same-change.js';
import { answerIn, type Dialog } from '../../channels/dialog.js';
import { openedFor } from '../../channels/service.js';
import { FileTurn } from '../../gate/stages/file-turn.js';
import { sameJson } from '../../json/digest.js';
import type { JsonObject } from '../../json/values.js';
import { isAccepted, pinFinding } from '../../pins/pins.js';
import type { Memo, Site } from '../../policy/conditions/condition.js';
import type { Finding, Verdict } from '../../policy/verdict.js';
import { IN_THE_DIALOG, tryToAnswer } from '../../requests/answers.js';
import { findGrant } from '../../requests/grants/grants.js';
import { decisionFrom, holdCall } from '../../requests/hold.js';
import { keyOf, type Payload, targetOf } from '../../requests/request.js';
import { MAX_OPEN_PER_CALLER } from '../../requests/requests.js';
import type { Runtime } from '../../runtime.js';
import { definitionOf, LOCAL_SERVER, labelOf } from '../../tools/tool.js';
import type { Exchange } from '../rpc/exchange.js';
import type { CatalogEntry } from './catalog.js';
import type { Client } from './client.js';

const PROGRESS_EVERY_MS = 5000;
const OUTDATED = 'The file changed after the approval, so the call would no longer do what the user saw.';
const THIS_MACHINE: Site = { local: true };

export interface CallContext {
  runtime: Runtime;
  client: Client;
  entry: CatalogEntry;
  exchange: Exchange;
  /** As the caller first sent them. */
  args: JsonObject;
  /** Made only if it is needed. */
  dialog(): Dialog | undefined;
  /** The request that `resume_approval` named. */
  resumes?: string;
  /** The run that this call continues. */
  continues?: { callId: string; approval: Approval };
}

export function serverIdOf({ source }: CatalogEntry): string {
  return source?.upstream.spec.id ?? LOCAL_SERVER;
}

/** Connects one call to the proxy's rules, store and inbox. */
export class ProxyCallHost implements CallHost {
  decided?: { call: ToolCall; decision: Decision };
  /** A request for this call that was still open when the rules allowed it. */
  unanswered?: string;
  /** The request that this call last met, so that the record ties them together however it ends. */
  requestId?: string;
  turn?: FileTurn;
  #progress?: NodeJS.Timeout;

  constructor(private readonly context: CallContext) {
    this.requestId = context.resumes;
  }

  #inTurn<T extends Decision>(decision: T): Promise<T> {
    const { runtime, entry, exchange, args } = this.context;
    const call = { tool: entry.tool, serverId: serverIdOf(entry), site: this.site, signal: exchange.signal };
    this.turn ??= new FileTurn({ ...call, leases: runtime.leases });
    return this.turn.take(decision, args);
  }

  get callId() {
    return this.context.continues?.callId;
  }

  get continued() {
    return this.context.continues?.approval;
  }

  get site() {
    return this.context.entry.source?.upstream.spec.site ?? THIS_MACHINE;
  }

  get showsFiles() {
    return !this.context.client.authenticated;
  }

  get usage() {
    return this.context.runtime.usage;
  }

  get #target(): string {
    const { client, entry } = this.context;
    return targetOf(client.caller, serverIdOf(entry), entry.tool.name);
  }

  rules() {
    return this.context.runtime.config;
  }

  async guards(args: JsonObject, memo: Memo): Promise<Finding<never>[]> {
    const { runtime, entry } = this.context;
    const { source, tool } = entry;
    const { pins } = runtime.config;
    const changed = source && pins !== 'off' && (source.changes ?? (await source.pins())).get(tool.name);
    const pinned = changed && !(await isAccepted(runtime.store, changed)) ? [pinFinding(pins, changed)] : [];
    return [...(await runtime.builtIn(args, this.site, memo)), ...pinned];
  }

  async findGrant({ tool }: ToolCall, args: JsonObject, ask: Ask): Promise<Approval | undefined> {
    const { store, requests } = this.context.runtime;
    const grant = await findGrant(store, this.#target, {
      ask,
      args,
      inputSchema: tool.inputSchema,
      site: this.site,
    });
    // An answer to this very call comes first: it may be a refusal or an edit.
    if (!grant || this.context.resumes || (await requests.liveId(keyOf(this.#target, args))))
      return undefined;
    const origin = { by: `grant ${grant.id}`, answered: { ...ask, byGrant: true } };
    return this.#inTurn({ status: 'approved', origin });
  }

  /** Looks only where there can be a request, so that an ordinary allowed call costs no query. */
  takeAnswer({ findings }: Verdict<unknown>): Promise<Decision | undefined> | undefined {
    const { resumes, exchange, entry } = this.context;
    const wasAsked = resumes || exchange.params?.requestState || entry.source?.changes?.has(entry.tool.name);
    return wasAsked || findings.some(({ limit }) => limit) ? this.#takeAnswer() : undefined;
  }

  async #takeAnswer(): Promise<Decision | undefined> {
    const { runtime, exchange, args, resumes } = this.context;
    const id = resumes ?? (await runtime.requests.liveId(keyOf(this.#target, args)));
    if (!id) return undefined;
    const dialog = this.context.dialog();
    const reply = dialog && 'peekReply' in dialog ? dialog.peekReply() : undefined;
    const answer = reply?.id === id && answerIn(reply);
    if (answer) await tryToAnswer(runtime.store, id, { ...answer, revision: reply.revision }, IN_THE_DIALOG);
    const request = await runtime.requests.claim(id, exchange.signal);
    if (request?.status === 'open') this.unanswered = id;
    else this.context.resumes = undefined;
    this.requestId = request?.status === 'expired' ? undefined : request?.id;
    return request && request.status !== 'open' && request.status !== 'expired'
      ? this.#inTurn(decisionFrom(request))
      : undefined;
  }

  async isWaiting({ original }: ApprovalRequest): Promise<boolean> {
    return (await this.context.runtime.requests.liveId(keyOf(this.#target, original))) !== undefined;
  }

  async waitInInbox(asked: ApprovalRequest, options: InboxOptions): Promise<Decision> {
    const { runtime, client, entry, resumes } = this.context;
    const { config, requests } = runtime;
    const { original, reason, card, ask, signal } = asked;
    const payload: Payload = {
      tool: definitionOf(asked.tool),
      serverId: serverIdOf(entry),
      config: config.file,
      service: options.service,
      site: this.site,
      original,
      edited: sameJson(asked.arguments, original) ? undefined : asked.arguments,
      reason,
      card: { ...card, file: await stampOf(card, asked.arguments) },
      ask,
      expireSeconds: config.expireSeconds,
    };
    this.context.resumes = undefined;
    this.unanswered = undefined;
    await this.turn?.release();
    signal?.throwIfAborted();
    const joined = await requests.join(client.caller, payload, resumes);
    if (!joined) {
      const next = 'Wait until the user has answered some of them.';
      return denied(`You have ${MAX_OPEN_PER_CALLER} requests waiting for approval, which is the limit.`, {
        by: 'the approval proxy',
        next,
      });
    }
    const { request } = joined;
    if (this.requestId && this.requestId !== request.id) await requests.noteOutdated(this.requestId, reason);
    this.requestId = request.id;
    const alert = () => runtime.attention.draw(`${client.caller} wants to call ${labelOf(asked.tool)}`);
    if (options.onOpened && requests.meetsFirstTime(request))
      options
        .onOpened(openedFor(runtime.store, request, runtime.inboxUrl, runtime.log, alert))
        .catch((error) => runtime.log.error(String(error)));
    const decision = await holdCall(request, {
      requests,
      signal,
      watcher: runtime.watcher,
      draining: runtime.draining,
      holdSeconds: config.holdSeconds,
      canResume: runtime.canResume,
      showsFiles: this.showsFiles,
      prompt: options.prompt,
      dialog: options.dialog ? this.context.dialog() : undefined,
      onUnattended: options.service ? () => {} : alert,
    });
    if (decision.status === 'pending' && this.turn?.outdated)
      return { ...decision, reason: `${OUTDATED} ${decision.reason}` };
    return this.#inTurn(decision);
  }

  async recentCalls(count: number): Promise<JsonObject[]> {
    const { runtime, client } = this.context;
    // What a rule denied, or only a person may see, is not for the model.
    const entries = await readEntries(
      runtime.store,
      {
        kinds: ['decision'],
        status: 'approved',
        caller: client.caller,
        since: Date.now() - 3600_000,
        withinLast: 5000,
      },
      'desc',
      50,
    );
    const open = entries.filter(({ verdict, opinion }) => verdict === 'allow' || opinion);
    return open
      .slice(0, count)
      .reverse()
      .map(({ server, tool, arguments: args }) => ({ tool: `${server}/${tool}`, arguments: args }));
  }

  onAsk(): void {
    const report = () => this.context.exchange.stillWaiting('Waiting for approval');
    if (this.#progress) return;
    this.#progress = setInterval(report, PROGRESS_EVERY_MS);
    report();
  }

  onDecision(call: ToolCall, decision: Decision): void {
    clearInterval(this.#progress);
    this.decided = { call, decision };
  }
}
