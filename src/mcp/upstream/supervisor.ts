import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../base/errors.js';
import { clock } from '../../base/time.js';
import { type Audience, Connection } from './connection.js';
import { dial, type Live, type Pairing } from './dial.js';
import { type OpenLink, SessionLost, SignInNeeded, UpstreamError } from './link.js';
import type { Memory } from './memory.js';

const FIRST_BACK_OFF_MS = 100;
const MAX_BACK_OFF_MS = 30_000;
/** A request sits out a back-off up to this long, and past it is told why the server is down. */
const WORTH_WAITING_MS = 2000;
/** After this many failures in a row, only a request starts the server again. */
const UNPROMPTED_RESTARTS = 5;
const STEADY_MS = 10_000;

interface Supervision extends Pairing, Audience {
  memory: Memory;
  /** Runs before any request is let through. */
  onConnected(live: Live): Promise<void>;
  /** What it said before may no longer hold. */
  onStale(): void;
}

/** Keeps one server running, and starts it again with a growing pause when it fails. */
export class Supervisor {
  live?: Live;
  lastError?: UpstreamError;
  readonly #connections = new Set<Connection>();
  #starting?: Promise<Live>;
  #failures = 0;
  #connectedAt = 0;
  #notBefore = 0;
  #timer?: NodeJS.Timeout;
  #paused = false;
  #closed = false;

  constructor(private readonly options: Supervision) {}

  ready(): Promise<Live> {
    if (this.live) return Promise.resolve(this.live);
    const wait = this.#notBefore - clock.now();
    if (!this.#starting && wait > WORTH_WAITING_MS && !(this.lastError instanceof SignInNeeded))
      return Promise.reject(this.lastError);
    this.#starting ??= this.#start(wait).finally(() => {
      this.#starting = undefined;
    });
    return this.#starting;
  }

  /** The server answered, so its next failure is a first one. */
  proved(): void {
    this.#failures = 0;
  }

  /** Makes the next request greet the server anew. Requests that are under way keep their connection. */
  retire(connection: Connection): void {
    if (this.live?.connection !== connection) return;
    this.live = undefined;
    this.options.onStale();
    const timer = setInterval(() => {
      if (connection.busy) return;
      clearInterval(timer);
      connection.close(new SessionLost());
    }, 1000).unref();
  }

  async #start(wait: number): Promise<Live> {
    if (wait > 0 && wait <= WORTH_WAITING_MS) await sleep(wait);
    try {
      const known = this.options.memory.known.greeting?.era;
      const live = await dial(this.options, known, (open) => this.#connect(open));
      await this.options.onConnected(live);
      if (live.connection.ended) throw new UpstreamError('it stopped right after it started', 'not sent');
      this.live = live;
      this.lastError = undefined;
      this.#connectedAt = clock.now();
      return live;
    } catch (error) {
      const cause = error instanceof SignInNeeded ? error : new UpstreamError(messageOf(error), 'not sent');
      this.#failed('It did not start', cause);
      throw cause;
    }
  }

  #connect(open: OpenLink): Connection {
    if (this.#closed) throw new UpstreamError('it is being stopped', 'not sent');
    const { notification, question, log, shared } = this.options;
    const closed = (ended: Connection, error: UpstreamError) => {
      ended.close().then(() => this.#connections.delete(ended));
      if (this.live?.connection !== ended) return;
      this.live = undefined;
      if (clock.now() - this.#connectedAt > STEADY_MS) this.proved();
      this.options.onStale();
      this.#failed('The connection ended', new UpstreamError(error.message, 'not sent'));
    };
    const connection = new Connection(open, { notification, question, closed }, log, shared);
    this.#connections.add(connection);
    if (this.#paused) connection.link.throttle(true);
    return connection;
  }

  #failed(what: string, error: UpstreamError): void {
    if (this.#closed) return;
    const { log, spec } = this.options;
    if (error.message !== this.lastError?.message) log.error(`${what}: ${error.message}`);
    this.lastError = error;
    const pause = Math.min(FIRST_BACK_OFF_MS * 2 ** this.#failures++, MAX_BACK_OFF_MS);
    this.#notBefore = clock.now() + pause;
    clearTimeout(this.#timer);
    // Trying an address again costs nothing; starting a broken program for ever might.
    const retries =
      'url' in spec.target || ('command' in spec.target && this.#failures <= UNPROMPTED_RESTARTS);
    if (retries) this.#timer = setTimeout(() => this.ready().catch(() => {}), pause).unref();
  }

  throttle(paused: boolean): void {
    this.#paused = paused;
    for (const connection of this.#connections) connection.link.throttle(paused);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await Promise.all(
      [...this.#connections].map((connection) =>
        connection.close(new UpstreamError('it was stopped', 'unknown')),
      ),
    );
    await this.options.memory.saved;
  }
}
