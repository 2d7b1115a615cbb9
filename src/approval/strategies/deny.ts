import { DEMAND } from '../../call/ask.js';
import type { Decision } from '../../call/decision.js';
import { commonOptions } from '../options.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';
import { declare } from '../traits.js';

/** Refuses every call that needs approval. */
export class DenyApproval extends ApprovalStrategy {
  constructor(options: StrategyOptions = {}) {
    super(commonOptions(options, [], new.target !== DenyApproval));
    declare(this, { label: 'the deny strategy', demand: DEMAND.never });
  }

  protected async doApprove(): Promise<Decision> {
    return { status: 'denied', reason: 'It needs approval, and nobody is asked in this run.' };
  }
}
