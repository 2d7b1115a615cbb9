import { DEMAND } from '../../call/ask.js';
import { type Decision, denied } from '../../call/decision.js';
import { askInDialog } from '../../channels/dialog.js';
import { commonOptions } from '../options.js';
import { type ApprovalRequest, INSIDE } from '../request.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';
import { declare } from '../traits.js';

/** Asks in the MCP client's dialog. The request waits in the inbox too, so a client with no dialog works. */
export class ElicitationApproval extends ApprovalStrategy {
  constructor(options: StrategyOptions = {}) {
    super(commonOptions(options, [], new.target !== ElicitationApproval));
    declare(this, { label: 'the elicitation strategy', demand: DEMAND.dialog });
  }

  protected async doApprove(request: ApprovalRequest): Promise<Decision> {
    const { inbox, question } = request[INSIDE];
    if (!inbox) return denied('There is no MCP client or inbox to ask in: it needs createProxy().');
    return askInDialog(inbox, question);
  }
}
