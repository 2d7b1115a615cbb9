import { setTimeout as sleep } from 'node:timers/promises';
import { asObject, type JsonObject, omit } from '../../base/json/values.js';
import type { Log } from '../../base/log.js';
import { maskerFor } from '../../base/text/secrets.js';
import { clock, settlesWithin, unlessAborted } from '../../base/time.js';
import type { ServerSpec } from '../../call/server.js';
import type { Exchange } from '../rpc/exchange.js';
import { CODES, hasCode, notification, RpcError } from '../rpc/messages.js';
import { META, withoutMeta } from '../rpc/protocol.js';
import type { Audience } from './connection.js';
import type { Live, Pairing } from './dial.js';
import { legacyResult, modernRequest, modernResult } from './eras.js';
import type { Greeting } from './handshake.js';
import { SessionLost, StaleHeaders, UpstreamError } from './link.js';
import { Memory } from './memory.js';
import { labelled, questionsIn, withLabels } from './questions.js';
import { Listening } from './subscriptions.js';
import { Supervisor } from './supervisor.js';
import { askToVisit, questionFor } from './url-elicitation.js';

const MAX_INPUT_ROUNDS = 100;
const insatiable = () =>
  new UpstreamError(`it still wanted input after ${MAX_INPUT_ROUNDS} rounds`, 'unknown');

export class ServerFailure extends Error {
  constructor(
    message: string,
    readonly wasSent = true,
  ) {
    super(message);
  }
}

interface UpstreamOptions extends Pairing, Audience {
  /** What it said before may no longer hold. */
  onStale(): void;
  onConnected(greeting: Greeting, before?: Greeting): void;
}

/** One server as one client sees it, in the client's own era. */
export class Upstream {
  readonly spec: ServerSpec;
  readonly createdAt = clock.now();
  readonly memory: Memory;
  readonly log: Log;
  readonly supervisor: Supervisor;
  readonly #mask: (text: string) => string;
  readonly #subscribed = new Set<string>();
  #listening?: Listening;
  #logLevel?: string;

  constructor(private readonly options: UpstreamOptions) {
    this.spec = options.spec;
    this.memory = new Memory(options.spec, options.client);
    this.#mask = maskerFor(options.spec.secrets);
    this.log = options.log.child({ server: options.spec.name }, { serializers: { msg: this.#mask } });
    this.supervisor = new Supervisor({
      ...options,
      memory: this.memory,
      log: this.log,
      onConnected: (live) => this.#restore(live),
      question: (asked, signal) =>
        options.question(questionFor(options.client.era, labelled(this.spec.name, asked)), signal),
      notification: ({ params, ...said }) => {
        if (said.method === 'notifications/subscriptions/acknowledged') this.#listening?.acknowledge();
        else options.notification({ ...said, params: params && withoutMeta(params, META.subscription) });
      },
    });
  }

  /** The present one, or the last that is known. */
  get greeting(): Greeting | undefined {
    return this.memory.known.greeting;
  }

  /** Whether it has this capability or extension. */
  offers(name: string): boolean {
    const capabilities = this.greeting?.capabilities ?? {};
    return (capabilities[name] ?? asObject(capabilities.extensions)[name]) !== undefined;
  }

  /** Waits up to `ms` for the work. While the server is not up, that time counts from its first start. */
  answersWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
    return settlesWithin(work, this.supervisor.live ? ms : this.createdAt + ms - clock.now());
  }

  /** Puts a failure into words for the client, with no secret in them. Other errors pass as they are. */
  failure(error: unknown): unknown {
    if (!(error instanceof UpstreamError)) return error;
    const server = `server "${this.spec.name}"`;
    const what =
      error.delivery === 'not sent'
        ? `Nothing ran: the ${server} is not available`
        : `The request may have run, and was not sent again: check its effect before you repeat it. The ${server} failed`;
    return new ServerFailure(`${what}: ${this.#mask(error.message)}`, error.delivery !== 'not sent');
  }

  /** Gives a server that started again what the client had set up. */
  async #restore({ connection, greeting }: Live): Promise<void> {
    const before = this.greeting;
    this.memory.keep({ greeting });
    this.#listening = undefined;
    if (greeting.era === 'modern') {
      this.#listening = new Listening(connection, this.options.client, greeting.capabilities, () => {
        this.options.notification({ method: 'notifications/tools/list_changed', suspects: [] });
      });
      await this.#listening.open([...this.#subscribed]);
    } else {
      const requests = [...this.#subscribed].map((uri) => connection.request('resources/subscribe', { uri }));
      if (this.#logLevel && this.offers('logging'))
        requests.push(connection.request('logging/setLevel', { level: this.#logLevel }));
      if (requests.length > 0) await settlesWithin(Promise.allSettled(requests), 2000);
    }
    this.options.onConnected(greeting, before);
  }

  /** `inputSchema` says which arguments of a tool call go into headers. */
  async request(
    method: string,
    params: JsonObject | undefined,
    exchange?: Exchange,
    inputSchema?: unknown,
  ): Promise<JsonObject> {
    for (let renewed = false; ; renewed = true) {
      let { live } = this.supervisor;
      try {
        live ??= await unlessAborted(this.supervisor.ready(), exchange?.signal);
        const result = await (live.greeting.era === 'modern'
          ? this.#modern(live, method, params, exchange, inputSchema)
          : this.#legacy(live, method, params, exchange));
        if (exchange) this.supervisor.proved();
        return result;
      } catch (error) {
        if (!live || !(error instanceof SessionLost) || renewed) throw exchange ? this.failure(error) : error;
        this.supervisor.retire(live.connection);
      }
    }
  }

  async #legacy(
    { connection }: Live,
    method: string,
    params: JsonObject | undefined,
    exchange?: Exchange,
  ): Promise<JsonObject> {
    const options = { exchange, timeoutSeconds: this.spec.timeoutSeconds };
    if (exchange?.client.era !== 'modern') return connection.request(method, params, options);
    // A modern client names a level in each request. The server tells all, and each request hears its share.
    if (exchange.client.logLevel && !this.#logLevel) await this.setLogLevel('debug').catch(() => {});
    const sent = params && omit(params, 'inputResponses', 'requestState', 'task');
    for (let round = 0; round < MAX_INPUT_ROUNDS; round++) {
      try {
        return withLabels(
          this.spec.name,
          modernResult(method, await connection.request(method, sent, options)),
        );
      } catch (error) {
        if (hasCode(error, 'legacyVisitNeeded')) await askToVisit(this.spec.name, error, exchange);
        else
          throw hasCode(error, 'legacyNotFound')
            ? new RpcError({ ...error.body, code: CODES.invalidParams })
            : error;
      }
    }
    throw insatiable();
  }

  async #modern(
    { connection }: Live,
    method: string,
    first: JsonObject | undefined,
    exchange?: Exchange,
    inputSchema?: unknown,
  ): Promise<JsonObject> {
    const own = exchange?.client ?? this.options.client;
    const client = own.era === 'legacy' ? { ...own, logLevel: this.#logLevel ?? 'debug' } : own;
    let next = first;
    for (let round = 0; round < MAX_INPUT_ROUNDS; round++) {
      const { params, headers } = modernRequest(method, next, client, inputSchema);
      const options = { exchange, headers, timeoutSeconds: this.spec.timeoutSeconds };
      const result = await connection.request(method, params, options).catch((error) => {
        if (!hasCode(error, 'headerMismatch') || !inputSchema || !connection.link.streams) throw error;
        this.options.onStale();
        throw round === 0 ? new StaleHeaders(error, inputSchema) : error;
      });
      if (client.era === 'modern') return withLabels(this.spec.name, result);
      if (result.resultType !== 'input_required' || !exchange) return legacyResult(result);

      const answers: [string, JsonObject][] = [];
      for (const [key, question] of Object.entries(questionsIn(this.spec.name, result)))
        answers.push([key, await exchange.ask(questionFor('legacy', question), exchange.signal)]);
      if (answers.length === 0) await sleep(250, undefined, { signal: exchange.signal });
      next = {
        ...first,
        requestState: result.requestState,
        inputResponses: answers.length > 0 ? Object.fromEntries(answers) : undefined,
      };
    }
    throw insatiable();
  }

  notify(method: string, params?: JsonObject): void {
    const { live } = this.supervisor;
    if (live?.greeting.era === 'legacy') live.connection.send(notification(method, params));
  }

  async setLogLevel(level: string): Promise<void> {
    this.#logLevel = level;
    if (this.supervisor.live?.greeting.era === 'legacy' && this.offers('logging'))
      await this.request('logging/setLevel', { level });
  }

  async setSubscribed(params: JsonObject & { uri: string }, subscribed: boolean): Promise<JsonObject> {
    const { greeting } = await this.supervisor.ready();
    const result =
      greeting.era === 'legacy'
        ? await this.request(subscribed ? 'resources/subscribe' : 'resources/unsubscribe', params)
        : {};
    this.#subscribed[subscribed ? 'add' : 'delete'](params.uri);
    await this.#listening?.open([...this.#subscribed]);
    return result;
  }
}
