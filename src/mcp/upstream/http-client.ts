import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { PROGRAM, VERSION } from '../../about.js';
import type { Remote } from '../../config/servers.js';
import { codeOf, messageOf } from '../../errors.js';
import { MAX_MESSAGE_BYTES, TOO_LARGE } from '../rpc/decode.js';
import { SignInNeeded, UpstreamError } from './link.js';

const MAX_REDIRECTS = 3;
/** Servers commonly close an idle connection after five seconds, and a call that meets that cannot be sent again. */
const IDLE_MS = 4000;
const NEVER_CONNECTED = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$|CERT|SIGNATURE/;

export interface Credentials {
  /** A token other than `rejected`, if one can be had without the user. */
  token(rejected?: string): Promise<string | undefined>;
  /** What to tell the user when there is none. */
  advice: string;
}

export interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE';
  url?: URL;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

/** Requests to one server, with no time limit of its own: `fetch` gives up on a silent call after five minutes. */
export class HttpClient {
  readonly url: URL;
  readonly #agent: http.Agent;
  readonly #streams = new Set<IncomingMessage>();
  readonly #signsIn: boolean;
  #token?: Promise<string | undefined>;
  #paused = false;
  #closed = false;

  constructor(
    private readonly remote: Remote,
    private readonly credentials: Credentials,
  ) {
    this.url = new URL(remote.url);
    this.#agent = new (this.url.protocol === 'https:' ? https : http).Agent({
      keepAlive: true,
      timeout: IDLE_MS,
    });
    this.#signsIn =
      !this.url.username && !Object.keys(remote.headers).some((name) => /^authorization$/i.test(name));
  }

  get closed(): boolean {
    return this.#closed;
  }

  /** Repeats a request only after a redirect or a 401, which both say that it was not carried out. */
  async send(request: HttpRequest): Promise<IncomingMessage> {
    if (this.#signsIn) this.#token ??= this.credentials.token().catch(() => undefined);
    let token = await this.#token;
    let url = request.url ?? this.url;
    for (let redirects = 0, renewals = 0; ; ) {
      const response = await this.#once(url, request, token);
      const { statusCode, headers } = response;
      const next = (statusCode === 307 || statusCode === 308) && URL.parse(headers.location ?? '', url.href);
      const wantsScope = statusCode === 403 && headers['www-authenticate']?.includes('insufficient_scope');
      const follows = next && next.origin === url.origin && redirects++ < MAX_REDIRECTS;
      if (!follows && statusCode !== 401 && !wantsScope) return response;
      response.resume();
      if (follows) {
        url = next;
        continue;
      }
      if (!this.#signsIn)
        throw new SignInNeeded(`it refused the configured credentials (HTTP ${statusCode})`, 'not sent');
      token = renewals++ < 2 && !wantsScope ? await this.credentials.token(token ?? '') : undefined;
      if (!token) throw new SignInNeeded(this.credentials.advice, 'not sent');
      this.#token = Promise.resolve(token);
    }
  }

  #once(url: URL, { method, headers, body, signal }: HttpRequest, token?: string): Promise<IncomingMessage> {
    if (this.#closed) return Promise.reject(new UpstreamError('the connection was closed', 'not sent'));
    const all = {
      'user-agent': `${PROGRAM}/${VERSION}`,
      ...this.remote.headers,
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    };
    return new Promise((resolve, reject) => {
      (url.protocol === 'https:' ? https : http)
        .request(url, { method, headers: all, agent: this.#agent, signal }, (response) =>
          resolve(response.on('error', () => {})),
        )
        .on('error', (error) =>
          reject(
            new UpstreamError(
              messageOf(error),
              NEVER_CONNECTED.test(String(codeOf(error))) ? 'not sent' : 'unknown',
            ),
          ),
        )
        .end(body);
    });
  }

  /** Resolves when the stream ends or is cut. */
  readEvents(
    response: IncomingMessage,
    onEvent: (event: EventSourceMessage) => void,
    onRetry?: (ms: number) => void,
  ): Promise<void> {
    return new Promise((resolve, reject) => {
      let unfinished = 0;
      const finished = () => {
        unfinished = 0;
      };
      const parser = createParser({
        onRetry,
        onComment: finished,
        onEvent(event) {
          finished();
          onEvent(event);
        },
      });
      this.#streams.add(response);
      response.setEncoding('utf8').on('data', (chunk: string) => {
        unfinished += Buffer.byteLength(chunk);
        if (unfinished <= MAX_MESSAGE_BYTES) return parser.feed(chunk);
        reject(new UpstreamError(`its reply was dropped: ${TOO_LARGE}`, 'unknown'));
        response.destroy();
      });
      if (this.#paused) response.pause();
      response.on('close', () => {
        this.#streams.delete(response);
        resolve();
      });
    });
  }

  throttle(paused: boolean): void {
    this.#paused = paused;
    for (const stream of this.#streams) stream[paused ? 'pause' : 'resume']();
  }

  close(): void {
    this.#closed = true;
    this.#agent.destroy();
  }
}

export function isEventStream(response: IncomingMessage): boolean {
  return response.statusCode === 200 && /^text\/event-stream/i.test(response.headers['content-type'] ?? '');
}
