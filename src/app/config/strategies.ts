import { AiApproval } from '../../approval/strategies/ai.js';
import { AllowlistApproval } from '../../approval/strategies/allowlist.js';
import { DenyApproval } from '../../approval/strategies/deny.js';
import { ElicitationApproval } from '../../approval/strategies/elicitation.js';
import { TerminalApproval } from '../../approval/strategies/terminal.js';
import { WebApproval } from '../../approval/strategies/web.js';
import { WebhookApproval } from '../../approval/strategies/webhook.js';
import type { ApprovalStrategy } from '../../approval/strategy.js';
import type { Path, Source } from '../../base/json/jsonc.js';
import { didYouMean } from '../../base/text/nearest.js';
import { expandAll } from '../../base/variables.js';
import { configError, placed } from './error.js';
import type { StrategyEntry } from './schema.js';

const WITHOUT_OPTIONS = ['elicitation', 'web', 'terminal', 'deny'] as const;

function create(entry: StrategyEntry, escalateTo?: ApprovalStrategy): ApprovalStrategy {
  switch (entry.type) {
    case 'elicitation':
      return new ElicitationApproval();
    case 'web':
      return new WebApproval();
    case 'deny':
      return new DenyApproval();
    case 'terminal':
      return new TerminalApproval({ maxAttempts: entry.maxAttempts });
    case 'allowlist':
      return new AllowlistApproval({ tools: entry.tools });
    case 'webhook':
      return new WebhookApproval({ url: entry.url, secret: entry.secret });
    case 'ai': {
      const { type, ...settings } = entry;
      return new AiApproval({ ...settings, escalateTo });
    }
  }
}

/** The strategies that a config can name. */
export class Strategies {
  readonly #entries: Map<string, StrategyEntry>;
  readonly #made = new Map<string, ApprovalStrategy | 'in progress'>();

  constructor(
    declared: Record<string, StrategyEntry>,
    private readonly source: Source,
  ) {
    this.#entries = new Map<string, StrategyEntry>(WITHOUT_OPTIONS.map((type) => [type, { type }]));
    for (const [name, entry] of Object.entries(declared)) {
      if (this.#entries.has(name) && entry.type !== name) {
        throw configError(
          source,
          ['strategies', name],
          `"${name}" is the name of a built-in strategy`,
          'Choose another name.',
        );
      }
      this.#entries.set(name, entry);
    }
    for (const name of Object.keys(declared)) this.named(name, ['strategies', name]);
  }

  nameOf(strategy: object): string | undefined {
    return [...this.#made].find(([, made]) => made === strategy)?.[0];
  }

  /** Those that the config declares or uses. */
  all(): [string, ApprovalStrategy][] {
    return [...this.#made.keys()].map((name) => [name, this.named(name, [])]);
  }

  /** `path` is where the name stands, for the error. */
  named(name: string, path: Path): ApprovalStrategy {
    const made = this.#made.get(name);
    if (made === 'in progress') throw configError(this.source, path, `"${name}" hands over to itself`);
    if (made) return made;
    const entry = this.#entries.get(name);
    if (!entry) {
      const hint =
        didYouMean(name, this.#entries.keys()) ??
        `Declare it under "strategies", or use one of: ${[...this.#entries.keys()].join(', ')}.`;
      throw configError(this.source, path, `There is no strategy named "${name}"`, hint);
    }
    this.#made.set(name, 'in progress');
    const strategy = this.#create(name, entry);
    this.#made.set(name, strategy);
    return strategy;
  }

  #create(name: string, entry: StrategyEntry): ApprovalStrategy {
    const path = ['strategies', name];
    const escalateTo =
      entry.type === 'ai'
        ? this.named(entry.escalateTo ?? 'elicitation', [...path, 'escalateTo'])
        : undefined;
    try {
      return create(expandAll(entry), escalateTo);
    } catch (error) {
      throw placed(this.source, path, error);
    }
  }
}
