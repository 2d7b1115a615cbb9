import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { inTime, ScriptedClient, until } from './support.mjs';

/** The clients. On stdio each has a proxy of its own; those on HTTP share one. */
export const SEATS = [
  { proxy: 'stdio-1', era: 'legacy', dialogs: true },
  { proxy: 'stdio-2', era: 'legacy', dialogs: false },
  { proxy: 'stdio-3', era: 'modern', dialogs: true },
  { proxy: 'stdio-4', era: 'modern', dialogs: false },
  { proxy: 'http', era: 'legacy', dialogs: true },
  { proxy: 'http', era: 'modern', dialogs: true },
];

/** Keeps a proxy running for each seat, and notes any that ends or fails when it was not told to. */
export class Proxies {
  #running = new Map();

  /** `onDialog(params, era)` gives a client's reply to a dialog. */
  constructor({ workspace, ledger }, onDialog) {
    Object.assign(this, { workspace, ledger, onDialog });
  }

  startAll() {
    for (const name of new Set(SEATS.map(({ proxy }) => proxy))) this.#running.set(name, this.#start(name));
    return this.children();
  }

  async children() {
    return (await Promise.all(this.#running.values())).map(({ child }) => child);
  }

  /** Waits while the seat's proxy is starting again. */
  async clientAt(seat) {
    return (await this.#running.get(seat.proxy)).clients.get(seat);
  }

  /** With no signal, it is asked to leave in the ordinary way. */
  async restart(name, signal) {
    const { child } = await this.#running.get(name);
    const next = this.#end(name, child, signal).then(() => this.#start(name));
    this.#running.set(name, next);
    await next;
  }

  stopAll() {
    return Promise.allSettled(
      [...this.#running].map(async ([name, running]) => this.#end(name, (await running).child)),
    );
  }

  async #start(name) {
    const child = this.workspace.spawn(name === 'http' ? ['run', '--http', '0'] : ['run']);
    child.closed.then(([code, signal]) => this.#inspect(name, child, signal ?? code));
    const url =
      name === 'http' && (await until('HTTP to be served', () => /MCP at ([^"]+)/.exec(child.log)?.[1]));
    if (url) child.stdout.resume();
    const clients = new Map();
    for (const seat of SEATS.filter(({ proxy }) => proxy === name)) {
      const answer = seat.dialogs ? (_method, params) => this.onDialog(params, seat.era) : undefined;
      // They all have one name, since only calls of one caller are identical.
      const client = new ScriptedClient({ era: seat.era, name: 'agent', answer });
      if (url) Object.assign(client, { url, child });
      else client.overStdio(child);
      clients.set(seat, await inTime(`${name} to greet its client`, client.open()));
    }
    return { child, clients };
  }

  async #end(name, child, signal) {
    child.expectedEnd = signal ?? 0;
    if (signal || name === 'http') child.kill(signal);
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
