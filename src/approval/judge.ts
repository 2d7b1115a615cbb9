import type { JsonObject } from '../json/values.js';
import type { Memo } from '../policy/conditions/condition.js';
import { evaluate } from '../policy/evaluate.js';
import { exceededLimits, MemoryUsage } from '../policy/limits.js';
import type { Policy } from '../policy/policy.js';
import { decide, type Verdict } from '../policy/verdict.js';
import type { ToolCall } from './call.js';
import type { ApprovalStrategy } from './strategy.js';

type StrategyPolicy = Policy<ApprovalStrategy>;

/** Gives the verdict of a strategy's own rules, together with those of the proxy that it serves. */
export class Judge {
  readonly #usage = new MemoryUsage();
  readonly #merged = new WeakMap<StrategyPolicy, StrategyPolicy>();

  constructor(private readonly own: StrategyPolicy) {}

  policyWith(other?: StrategyPolicy): StrategyPolicy {
    if (!other) return this.own;
    const merged = this.#merged.get(other) ?? this.own.mergedWith(other);
    this.#merged.set(other, merged);
    return merged;
  }

  async judge({ tool, caller, host }: ToolCall, args: JsonObject): Promise<Verdict<ApprovalStrategy>> {
    const memo: Memo = new Map();
    const guards = (await host?.guards(args, memo)) ?? [];
    return evaluate(
      this.policyWith(host?.rules().policy),
      { tool, arguments: args, caller, site: host?.site, memo },
      guards,
    );
  }

  /** Counts an allowed call against the limits of the rules that allow it. Past one, the verdict is an ask. */
  async count(
    { caller, host }: ToolCall,
    verdict: Verdict<ApprovalStrategy>,
  ): Promise<Verdict<ApprovalStrategy>> {
    const { action, findings } = verdict;
    if (action !== 'allow' || !findings.some(({ limit }) => limit)) return verdict;
    return decide(findings, await exceededLimits(findings, caller ?? '', host?.usage ?? this.#usage));
  }
}
