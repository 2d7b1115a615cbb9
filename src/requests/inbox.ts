import type { Ask } from '../call/ask.js';
import type { Call } from '../call/call.js';
import { type Approval, type Decision, denied, failure, THE_PROXY } from '../call/decision.js';
import { stampOf } from '../card/same-change.js';
import type { Descriptions } from '../effects/describe.js';
import { messageOf } from '../errors.js';
import { sameJson } from '../json/digest.js';
import type { Log } from '../log.js';
import { definitionOf } from '../tools/tool.js';
import type { Channel, Respond } from './channel.js';
import { findGrant } from './grants/grants.js';
import { holdCall, responderFor } from './hold.js';
import { decisionFrom } from './outcome.js';
import { keptFor, type Question } from './question.js';
import { type InboxRequest, keptFormOf, keyOf, type Payload, targetOf } from './request.js';
import { MAX_OPEN_PER_CALLER, type Requests } from './requests.js';
import { Watcher } from './watcher.js';

const OUTDATED = 'The file changed after the approval, so the call would no longer do what the user saw.';
const TOO_MANY = denied(
  `You have ${MAX_OPEN_PER_CALLER} requests waiting for approval, which is the limit.`,
  {
    by: THE_PROXY,
    next: 'Wait until the user has answered some of them.',
  },
);

/** What the inbox needs of its process. A reload changes the settings. */
export interface Surroundings {
  readonly requests: Requests;
  readonly log: Log;
  readonly draining: AbortSignal;
  readonly config: { file?: string; holdSeconds: number; expireSeconds: number; channels?: { id: string }[] };
  readonly inboxUrl?: string;
}

const targetFor = ({ caller = '', serverId, tool }: Call) => targetOf(caller, serverId, tool.name);

/** A retry may have reworded what has no effect, and that is no edit. */
function asJoinedBy({ identity, arguments: original }: Call, request: InboxRequest): InboxRequest {
  return identity && request.payload ? { ...request, payload: { ...request.payload, original } } : request;
}

/** Where calls wait for answers, and find those that were given before. */
export class Inbox {
  readonly #watcher: Watcher;

  constructor(
    readonly around: Surroundings,
    private readonly announcers: Channel[],
  ) {
    this.#watcher = new Watcher(around.requests);
  }

  /** The request that this call would join. */
  async requestIdOf(call: Call): Promise<string | undefined> {
    return (
      call.resumes ?? this.around.requests.liveId(keyOf(targetFor(call), call.identity ?? call.arguments))
    );
  }

  responderFor(shown: { id: string; revision: number }): Respond {
    return responderFor(this.around.requests, shown);
  }

  async grantFor(call: Call, ask: Ask, descriptions?: Descriptions): Promise<Approval | undefined> {
    const { tool, site, arguments: args } = call;
    const asked = { ask, tool, arguments: args, site, descriptions, identity: call.identity };
    const grant = await findGrant(this.around.requests.store, targetFor(call), asked);
    // An answer to this very call comes first: it may be a refusal or an edit.
    if (!grant || (await this.requestIdOf(call))) return undefined;
    return { status: 'approved', origin: { by: `grant ${grant.id}`, answered: { ...ask, byGrant: true } } };
  }

  /** Takes the answer to this call's request, if it has one. */
  async takeAnswer(call: Call): Promise<Decision | undefined> {
    const id = await this.requestIdOf(call);
    const request = id && (await this.around.requests.claim(id, call.signal));
    const isAnswered = request && request.status !== 'open' && request.status !== 'expired';
    return isAnswered ? decisionFrom(asJoinedBy(call, request)) : undefined;
  }

  /** Closes the request of a call that no longer needs its answer, and gives its id. */
  async overtake(call: Call): Promise<string | undefined> {
    const id = await this.requestIdOf(call);
    if (id) await this.around.requests.overtake(id);
    return id;
  }

  /** Opens a request for the question, or joins that of an identical call. */
  async open(question: Question, service?: string): Promise<InboxRequest | undefined> {
    const { call, arguments: args, reason, card, ask, follows, descriptions, lesson } = question;
    const { config, requests } = this.around;
    const kept = await keptFor(question);
    const payload: Payload = {
      tool: definitionOf(call.tool),
      serverId: call.serverId,
      config: config.file,
      service,
      channels: config.channels?.map(({ id }) => id),
      site: call.site,
      original: call.arguments,
      identity: call.identity,
      edited: sameJson(args, call.arguments) ? undefined : args,
      kept,
      reason,
      card: { ...card, file: await stampOf(card, args) },
      ask,
      descriptions,
      lesson: kept ? undefined : lesson,
      expireSeconds: config.expireSeconds,
    };
    call.signal?.throwIfAborted();
    const request = await requests.join(call.caller ?? '', payload, call.resumes);
    if (request && follows && follows !== request.id)
      await requests.noteOutdated(follows, keptFormOf(payload).reason);
    return request;
  }

  /** Asks through the channel and on the page, and waits as long as a call may. */
  async ask(question: Question, channel?: Channel): Promise<Decision> {
    return this.wait(await this.open(question, channel?.service), question, channel);
  }

  async wait(request: InboxRequest | undefined, question: Question, channel?: Channel): Promise<Decision> {
    if (!request) return TOO_MANY;
    const { requests, draining, config, log } = this.around;
    try {
      const taken = await holdCall(request, {
        ...{ requests, draining, channel },
        watcher: this.#watcher,
        announcers: this.announcers,
        seconds: config.holdSeconds,
        signal: question.call.signal,
        onError: (error) => log.error(`Request ${request.id} could not be shown: ${messageOf(error)}`),
      });
      const decision = decisionFrom(asJoinedBy(question.call, taken), question.call.canResume);
      const isAskedAgain = decision.status === 'pending' && question.isOutdated;
      return isAskedAgain ? { ...decision, reason: `${OUTDATED} ${decision.reason}` } : decision;
    } catch (error) {
      return failure(error, request.id);
    }
  }
}
