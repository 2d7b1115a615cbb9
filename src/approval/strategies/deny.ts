import type { Decision } from '../../call/decision.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';

/** Refuses every call that needs approval. */
export class DenyApproval extends ApprovalStrategy {
  constructor(options: StrategyOptions = {}) {
    super(options, { name: 'the deny strategy', answeredBy: 'nobody', options: [] });
  }

  protected async doApprove(): Promise<Decision> {
    return { status: 'denied', reason: 'It needs approval, and nobody is asked in this run.' };
  }
}
