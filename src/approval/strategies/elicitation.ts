import type { Decision } from '../../call/decision.js';
import type { ApprovalRequest } from '../request.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';

/** Asks in the client's dialog or prompt. The request waits in the inbox too, so a client with neither works. */
export class ElicitationApproval extends ApprovalStrategy {
  constructor(options: StrategyOptions = {}) {
    super(options, { name: 'the elicitation strategy', answeredBy: 'client', options: [] });
  }

  protected doApprove(request: ApprovalRequest): Promise<Decision> {
    return request.ask('client');
  }
}
