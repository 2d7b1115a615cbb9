import { setMaxListeners } from 'node:events';
import { factsIn } from '../approval/facts.js';
import { Gate, type Stage } from '../approval/gate.js';
import { canAskPerson } from '../approval/route.js';
import { conversations } from '../approval/stages/conversation.js';
import { FileTurns } from '../approval/stages/file-turn.js';
import { recipes } from '../approval/stages/recipes.js';
import { undo } from '../approval/stages/undo.js';
import type { Log } from '../base/log.js';
import type { Call } from '../call/call.js';
import type { Tool } from '../call/tool.js';
import { inboxUrlOf } from '../inbox/address.js';
import { alertOwner, desktopNotifier } from '../inbox/channels/desktop.js';
import type { Inbox } from '../inbox/requests/inbox.js';
import { Requests } from '../inbox/requests/requests.js';
import { Watcher } from '../inbox/requests/watcher.js';
import type { Runtime } from '../mcp/runtime.js';
import { Telemetry } from '../mcp/telemetry.js';
import type { Judged } from '../policy/judgement.js';
import { noteAdmin } from '../store/audit/chain.js';
import { AuditRecorder } from '../store/audit/recorder.js';
import { Leases } from '../store/leases.js';
import type { Store } from '../store/store.js';
import type { Config } from './config/load.js';

/** What the calls of one proxy, or one event of a hook, are served with. A reload replaces the config, and what is made from it. */
export class Wiring implements Runtime {
  readonly recorder: AuditRecorder;
  readonly leases: Leases;
  readonly requests: Requests;
  readonly watcher: Watcher;
  readonly turns: FileTurns;
  readonly facts: ReturnType<typeof factsIn>;
  readonly notify: Inbox['notify'];
  readonly inbox: Inbox = this;
  readonly telemetry: Telemetry;
  readonly gate: Gate;
  stages: Stage[] = [];
  canResume = false;
  readonly #stopping = new AbortController();
  /** Aborts when the proxy begins to stop. */
  readonly draining = this.#stopping.signal;
  readonly #reloadListeners = new Set<() => void>();

  constructor(
    public config: Config,
    readonly store: Store,
    readonly log: Log,
    readonly localTools: Tool[] = [],
  ) {
    setMaxListeners(0, this.draining);
    store.onReopen = (message) => this.#noteReopening(message);
    this.leases = new Leases(store);
    this.recorder = new AuditRecorder(store, log, this.leases, () => this.config.policy.descriptions);
    this.requests = new Requests(store);
    this.watcher = new Watcher(this.requests);
    this.turns = new FileTurns(this.leases);
    this.facts = factsIn(store);
    this.notify = desktopNotifier(this);
    this.telemetry = new Telemetry(this.requests);
    this.gate = new Gate(this);
    this.reload(config);
  }

  #noteReopening(reason: string): void {
    this.log.warn(reason);
    this.store.write((db) => noteAdmin(db, 'reopened', reason)).catch(() => {});
  }

  onDecision(call: Call, decision: Judged): void {
    this.telemetry.decided(call, decision);
  }

  toolsTab = async () => (await import('./tools/tab.js')).toolsTab(this.config, this.store);

  get rules(): Config {
    return this.config;
  }

  get inboxUrl(): string | undefined {
    return inboxUrlOf(this.config.inbox);
  }

  reload(config: Config): void {
    this.config = config;
    this.stages = [
      ...(config.policy.followsConversations ? [conversations(this.facts.conversations, config.policy)] : []),
      ...(config.policy.rules.some(({ rule }) => rule.does) ? [recipes()] : []),
    ];
    if (config.keepsUndo)
      this.stages.push(
        undo({
          descriptions: config.policy.descriptions,
          log: this.log,
          alert: (text) => alertOwner(this, text),
        }),
      );
    this.canResume = config.resumeTool && canAskPerson(config);
    for (const listener of this.#reloadListeners) listener();
  }

  onReload(listener: () => void): () => void {
    this.#reloadListeners.add(listener);
    return () => this.#reloadListeners.delete(listener);
  }

  beginDraining(): void {
    this.#stopping.abort();
  }

  /** Stores what still waits, and lets its leases run out. The store stays open. */
  async close(): Promise<void> {
    await this.recorder.flush();
    this.leases.dropAll();
    await this.requests.close();
  }
}
