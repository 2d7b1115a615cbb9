import * as z from 'zod';
import { patternMatches } from '../../policy/patterns.js';
import { toolPattern } from '../../policy/schema.js';
import type { ApprovalRequest } from '../call.js';
import type { Decision } from '../decision.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';

/** Approves the tools that it lists, refuses the rest, and asks nobody. */
export class AllowlistApproval extends ApprovalStrategy {
  /** @internal */
  override readonly label = 'the allowlist';
  readonly #tools: string[];

  constructor({ tools = [], ...options }: StrategyOptions & { tools?: string[] } = {}) {
    super(options);
    const checked = z.array(toolPattern).safeParse(tools);
    if (!checked.success) throw new TypeError(`"tools" is not valid:\n${z.prettifyError(checked.error)}`);
    this.#tools = checked.data;
  }

  protected async doApprove(request: ApprovalRequest): Promise<Decision> {
    const { tool, ask, reason } = request;
    if (ask.needsPerson)
      return { status: 'denied', reason: `It needs a person, and this run is unattended. ${reason}` };
    if (this.#tools.some((pattern) => patternMatches(pattern, tool))) return { status: 'approved' };
    return { status: 'denied', reason: 'The tool is not on the list for this unattended run.' };
  }

  /** @internal In an unattended run there is nobody to hand over to. */
  override standIn(): ApprovalStrategy {
    return this;
  }
}
