import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../../base/errors.js';
import type { Reply } from '../../base/http/send.js';
import { asString, stringify } from '../../base/json/values.js';
import { shorten } from '../../base/text/visible.js';
import { settlesWithin } from '../../base/time.js';
import { decode, decodeBody, membersOf, Unreadable } from '../rpc/decode.js';
import { type Id, isId, isRequest, type Message } from '../rpc/messages.js';
import { type HttpClient, isEventStream } from './http-client.js';
import {
  HttpStatusError,
  type Link,
  type LinkEvents,
  type SendOptions,
  SessionLost,
  UpstreamError,
} from './link.js';

const MAX_RESUMES_WITHOUT_NEWS = 3;

interface Stream {
  parent?: Id;
  answered: boolean;
  lastEventId?: string;
  retryMs: number;
}

/** Some servers echo a number as a string. */
function answers(message: Message | Unreadable, request?: Id): boolean {
  const { id, isResponse } =
    message instanceof Unreadable ? message.outline : { id: message.id, isResponse: !message.method };
  return isResponse && isId(id) && Number(id) === request;
}

/** Streamable HTTP, in either era. */
export class HttpLink implements Link {
  readonly streams = true;
  #session: Record<string, string> = {};

  constructor(
    private readonly client: HttpClient,
    private readonly events: LinkEvents,
  ) {}

  async send(message: Message, { headers, signal }: SendOptions): Promise<void> {
    const accept = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    const hadSession = 'mcp-session-id' in this.#session;
    const response = await this.client.send({
      method: 'POST',
      headers: { ...accept, ...this.#session, ...headers },
      body: stringify(message),
      signal,
    });
    const sessionId = asString(response.headers['mcp-session-id']);
    if (sessionId && message.method === 'initialize') this.#session['mcp-session-id'] = sessionId;
    if (response.status === 404 && hadSession) {
      response.body.resume();
      throw new SessionLost();
    }
    if (!isRequest(message)) return void response.body.resume();
    return isEventStream(response)
      ? this.#follow(response, message.id, signal)
      : this.#readReply(response, message.id);
  }

  async #readReply(response: Reply, id: Id): Promise<void> {
    const { status, headers } = response;
    const reply = await decodeBody(response.body, false).catch((error) =>
      Promise.reject(new UpstreamError(`its reply was cut off (${messageOf(error)})`, 'unknown')),
    );
    if (status < 500 && membersOf(reply).some((member) => answers(member, id)))
      return this.events.message(reply, id);
    if (status < 300)
      throw new UpstreamError(
        `its reply was dropped: ${reply instanceof Unreadable ? reply.cause : 'it answers another request'}`,
        'unknown',
      );
    const detail = reply instanceof Unreadable ? (headers.location ?? '') : (reply.error?.message ?? '');
    const seconds = /^\d+$/.exec(headers['retry-after'] ?? '')?.[0];
    const advice = seconds ? ` Try again in ${seconds} seconds.` : '';
    const error = new HttpStatusError(status, shorten((detail + advice).trim(), 300));
    // Some servers say "no such session" with a 400. The next request starts a new one.
    if (status === 400 && 'mcp-session-id' in this.#session) this.events.closed(error);
    throw error;
  }

  #read(response: Reply, stream: Stream): Promise<void> {
    return this.client.readEvents(
      response,
      ({ id, event = 'message', data }) => {
        stream.lastEventId = id ?? stream.lastEventId;
        if (event !== 'message' || data === '') return;
        const message = decode(data, false);
        stream.answered ||= membersOf(message).some((member) => answers(member, stream.parent));
        this.events.message(message, stream.parent);
      },
      (ms) => {
        stream.retryMs = Math.min(ms, 60_000);
      },
    );
  }

  #open({ lastEventId }: Stream, signal?: AbortSignal): Promise<Reply> {
    const headers = {
      accept: 'text/event-stream',
      ...this.#session,
      ...(lastEventId && { 'last-event-id': lastEventId }),
    };
    return this.client.send({ method: 'GET', headers, signal });
  }

  /** A legacy server may close a stream and have the rest fetched later. The request itself is never sent again. */
  async #follow(first: Reply, parent: Id, signal?: AbortSignal): Promise<void> {
    const stream: Stream = { parent, answered: false, retryMs: 500 };
    await this.#read(first, stream);
    for (let failures = 0; !stream.answered; ) {
      if (!stream.lastEventId || this.client.closed || failures >= MAX_RESUMES_WITHOUT_NEWS) {
        throw new UpstreamError('its reply stream ended before the answer', 'unknown');
      }
      await setTimeout(stream.retryMs, undefined, { signal });
      const seen = stream.lastEventId;
      const response = await this.#open(stream, signal).catch(() => undefined);
      if (response && isEventStream(response)) await this.#read(response, stream);
      else response?.body.resume();
      failures = stream.lastEventId === seen ? failures + 1 : 0;
    }
  }

  onInitialized(version: string): void {
    this.#session['mcp-protocol-version'] = version;
  }

  /** Keeps open the stream on which a legacy server speaks outside any request. */
  async listen(): Promise<void> {
    const stream: Stream = { answered: false, retryMs: 500 };
    for (let failures = 0, worked = false; !this.client.closed; failures++) {
      const response = await this.#open(stream).catch(() => undefined);
      if (response && isEventStream(response)) {
        await this.#read(response, stream).catch(() => {});
        [failures, worked] = [0, true];
      } else if (response) {
        response.body.resume();
        const lost = worked && response.status === 404 && 'mcp-session-id' in this.#session;
        if (lost) return this.events.closed(new UpstreamError('it forgot the session', 'unknown'));
        if (response.status < 500) return;
      }
      await setTimeout(Math.min(stream.retryMs * 2 ** failures + 100, 30_000), undefined, { ref: false });
    }
  }

  throttle(paused: boolean): void {
    this.client.throttle(paused);
  }

  async close(): Promise<void> {
    if ('mcp-session-id' in this.#session)
      await settlesWithin(this.client.send({ method: 'DELETE', headers: this.#session }), 500);
    this.client.close();
  }
}
