import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { CLIENT } from './hooks.mjs';
import { inTime, ScriptedClient, until } from './support.mjs';

/** The clients. On stdio each has a proxy of its own; those on HTTP may share one. */
export const SEATS = [
  { proxy: 'stdio-1', era: 'legacy', dialogs: true },
  { proxy: 'stdio-2', era: 'legacy', dialogs: false },
  { proxy: 'stdio-3', era: 'modern', dialogs: true },
  { proxy: 'http-1', era: 'legacy', dialogs: true },
  { proxy: 'http-1', era: 'modern', dialogs: true },
  { proxy: 'http-2', era: 'modern', dialogs: false },
];

/** Its proxy alone has the config with the channel. */
export const PHONE_SEAT = { proxy: 'phone', era: 'legacy', dialogs: false };
const ALL_SEATS = [...SEATS, PHONE_SEAT];

const isHttp = (name) => name.startsWith('http');

/** A modern client on HTTP names itself in each call, so it can stand for any caller. */
export const seatsOf = (caller) =>
  SEATS.filter(({ proxy, era }) => caller === CLIENT || (era === 'modern' && isHttp(proxy)));

/** Keeps a proxy running for each seat, and notes any that ends or fails when it was not told to. */
export class Proxies {
  #running = new Map();

  /** `onDialog(params, era)` gives a client's reply to a dialog. */
  constructor({ workspace, ledger }, onDialog) {
    Object.assign(this, { workspace, ledger, onDialog });
  }

  startAll() {
    for (const name of new Set(ALL_SEATS.map(({ proxy }) => proxy)))
      this.#running.set(name, this.#start(name));
    return Promise.all(this.#running.values());
  }

  /** The proxies that follow the config which the campaign saves. */
  reloading() {
    const names = [...new Set(SEATS.map(({ proxy }) => proxy))];
    return Promise.all(names.map(async (name) => (await this.#running.get(name)).child));
  }

  /** Waits while the seat's proxy is starting again. */
  async clientAt(seat) {
    return (await this.#running.get(seat.proxy)).clients.get(seat);
  }

  /** With no signal, it is asked to leave in the ordinary way. */
  async restart(name, signal, whileGone) {
    const { child } = await this.#running.get(name);
    const next = this.#end(name, child, signal)
      .then(whileGone)
      .then(() => this.#start(name));
    this.#running.set(name, next);
    await next;
  }

  stopAll() {
    return Promise.allSettled(
      [...this.#running].map(async ([name, running]) => this.#end(name, (await running).child)),
    );
  }

  async #start(name) {
    const flags = name === PHONE_SEAT.proxy ? ['--config', this.workspace.phoneConfigFile] : [];
    const child = this.workspace.spawn(['run', ...flags, ...(isHttp(name) ? ['--http', '0'] : [])]);
    child.closed.then(([code, signal]) => this.#inspect(name, child, signal ?? code));
    const url =
      isHttp(name) && (await until('HTTP to be served', () => /MCP at ([^"]+)/.exec(child.log)?.[1]));
    if (url) child.stdout.resume();
    const clients = new Map();
    for (const seat of ALL_SEATS.filter(({ proxy }) => proxy === name)) {
      const answer = seat.dialogs ? (_method, params) => this.onDialog(params, seat.era) : undefined;
      // They all have one name, since only calls of one caller are identical.
      const client = new ScriptedClient({ era: seat.era, name: CLIENT, answer });
      if (url) Object.assign(client, { url, child });
      else client.overStdio(child);
      clients.set(seat, await inTime(`${name} to greet its client`, client.open()));
    }
    return { child, clients };
  }

  async #end(name, child, signal) {
    child.expectedEnd = signal ?? 0;
    if (signal || isHttp(name)) child.kill(signal);
    else child.stdin.end();
    await inTime(`${name} to end`, child.closed).catch((error) => {
      this.ledger.violate('process left', error.message);
      child.expectedEnd = 'SIGKILL';
      child.kill('SIGKILL');
    });
  }

  #inspect(name, child, end) {
    const logFile = `${name}-${child.pid}.log`;
    writeFileSync(path.join(this.workspace.folder, logFile), child.log);
    if (end !== child.expectedEnd) this.ledger.violate('crash', `${name} ended with ${end}; see ${logFile}.`);
    // Node's own warnings, such as of leaked listeners, start with "(node:".
    const [complaint] = /.*(?:Unexpected:|The inbox failed|\(node:\d+\)).*/.exec(child.log) ?? [];
    if (complaint) this.ledger.violate('crash', `${logFile} has: ${complaint.slice(0, 400)}`);
  }
}
