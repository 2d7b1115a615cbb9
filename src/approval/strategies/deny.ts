import { DEMAND } from '../ask.js';
import type { Decision } from '../decision.js';
import { ApprovalStrategy } from '../strategy.js';

/** Refuses every call that needs approval. */
export class DenyApproval extends ApprovalStrategy {
  /** @internal */
  override readonly demand = DEMAND.never;
  /** @internal */
  override readonly label = 'the deny strategy';

  protected async doApprove(): Promise<Decision> {
    return { status: 'denied', reason: 'It needs approval, and nobody is asked in this run.' };
  }
}
