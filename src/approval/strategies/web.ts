import type { Decision } from '../../call/decision.js';
import type { ApprovalRequest } from '../request.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';

/** Asks in the inbox only: the client is not trusted to ask. */
export class WebApproval extends ApprovalStrategy {
  constructor(options: StrategyOptions = {}) {
    super(options, { name: 'the web strategy', answeredBy: 'person', options: [] });
  }

  protected doApprove(request: ApprovalRequest): Promise<Decision> {
    return request.ask();
  }
}
