import { setMaxListeners } from 'node:events';
import { SCRIPT } from './about.js';
import { DEMAND } from './approval/ask.js';
import { AiApproval } from './approval/strategies/ai.js';
import { WebhookApproval } from './approval/strategies/webhook.js';
import type { ApprovalStrategy } from './approval/strategy.js';
import { appendEntry } from './audit/chain.js';
import { AuditRecorder } from './audit/recorder.js';
import { Attention } from './channels/attention.js';
import type { Config } from './config/load.js';
import { stateFolder } from './config/state.js';
import type { Log } from './log.js';
import { builtInRules } from './policy/built-in.js';
import type { Usage } from './policy/limits.js';
import type { Policy } from './policy/policy.js';
import { Requests } from './requests/requests.js';
import { Watcher } from './requests/watcher.js';
import { Leases } from './store/leases.js';
import type { Store } from './store/store.js';
import { storedUsage } from './store/usage.js';
import { Telemetry } from './telemetry.js';
import type { Tool } from './tools/tool.js';
import { inboxUrlOf, openInboxIfUnwatched } from './web/address.js';

export function builtInRulesFor({ file, inbox }: Config) {
  return builtInRules({
    stateFolder: stateFolder(),
    script: SCRIPT,
    configFile: file,
    inboxPort: inbox.port,
    inboxUrl: inbox.publicUrl,
  });
}

function waitsInInbox(strategy: ApprovalStrategy): boolean {
  if (strategy instanceof AiApproval) return waitsInInbox(strategy.escalateTo);
  return (
    strategy instanceof WebhookApproval ||
    strategy.demand === DEMAND.dialog ||
    strategy.demand === DEMAND.person
  );
}

/** Whether the rules or the default can leave a request waiting. */
function canAskPerson(
  { rules, fallback = 'ask' }: Policy<ApprovalStrategy>,
  strategy: ApprovalStrategy,
): boolean {
  const asking = rules.filter(({ action, rule }) => action === 'ask' || rule.limit).map(({ rule }) => rule);
  return (
    (fallback === 'ask' && waitsInInbox(strategy)) ||
    asking.some(({ via = strategy, approvers, quorum }) => approvers || quorum || waitsInInbox(via))
  );
}

function derive(config: Config) {
  const policy = config.strategy.judge.policyWith(config.policy);
  return {
    config,
    policy,
    builtIn: builtInRulesFor(config),
    canResume: config.resumeTool && canAskPerson(policy, config.strategy),
  };
}

/** What all sessions of one proxy share. */
export class Runtime {
  readonly leases: Leases;
  readonly recorder: AuditRecorder;
  readonly requests: Requests;
  readonly watcher: Watcher;
  readonly usage: Usage;
  readonly attention: Attention;
  readonly telemetry: Telemetry;
  readonly #stopping = new AbortController();
  /** Aborts when the proxy begins to stop. */
  readonly draining = this.#stopping.signal;
  readonly #reloadListeners = new Set<() => void>();
  #current: ReturnType<typeof derive>;

  constructor(
    config: Config,
    readonly store: Store,
    readonly log: Log,
    readonly localTools: Tool[],
  ) {
    setMaxListeners(0, this.draining);
    this.#current = derive(config);
    store.onReopen = (message) => this.#noteReopening(message);
    this.leases = new Leases(store);
    this.recorder = new AuditRecorder(store, log, this.leases);
    this.requests = new Requests(store);
    this.watcher = new Watcher(this.requests);
    this.usage = storedUsage(store);
    this.telemetry = new Telemetry(this.requests);
    this.attention = new Attention(
      store,
      log,
      () => this.config.inbox.notify,
      () => openInboxIfUnwatched(this.config.inbox, store),
    );
  }

  #noteReopening(reason: string): void {
    this.log.warn(reason);
    const entry = { kind: 'admin', id: '', server: '', tool: '', status: 'reopened' } as const;
    this.store.write((db) => appendEntry(db, { ...entry, detail: { reason } })).catch(() => {});
  }

  get config(): Config {
    return this.#current.config;
  }

  /** The config's rules together with the default strategy's own. */
  get policy(): Policy<ApprovalStrategy> {
    return this.#current.policy;
  }

  get builtIn() {
    return this.#current.builtIn;
  }

  get canResume(): boolean {
    return this.#current.canResume;
  }

  get inboxUrl(): string | undefined {
    return inboxUrlOf(this.config.inbox);
  }

  reload(config: Config): void {
    this.#current = derive(config);
    for (const listener of this.#reloadListeners) listener();
  }

  onReload(listener: () => void): () => void {
    this.#reloadListeners.add(listener);
    return () => this.#reloadListeners.delete(listener);
  }

  beginDraining(): void {
    this.#stopping.abort();
  }
}
