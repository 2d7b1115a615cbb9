import { DEMAND } from '../../call/ask.js';
import { type Decision, denied } from '../../call/decision.js';
import { commonOptions } from '../options.js';
import { type ApprovalRequest, INSIDE } from '../request.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';
import { declare } from '../traits.js';

/** Asks in the inbox only: the client is not trusted to ask. */
export class WebApproval extends ApprovalStrategy {
  constructor(options: StrategyOptions = {}) {
    super(commonOptions(options, [], new.target !== WebApproval));
    declare(this, { label: 'the web strategy', demand: DEMAND.person });
  }

  protected async doApprove(request: ApprovalRequest): Promise<Decision> {
    const { inbox, question } = request[INSIDE];
    return inbox?.ask(question) ?? denied('There is no inbox to ask in: it needs createProxy().');
  }
}
