import { DEMAND } from '../ask.js';
import type { ApprovalRequest } from '../call.js';
import { type Decision, denied } from '../decision.js';
import { ApprovalStrategy } from '../strategy.js';

/** Asks in the MCP client's dialog. The request waits in the inbox too, so a client with no dialog works. */
export class ElicitationApproval extends ApprovalStrategy {
  /** @internal */
  override readonly demand = DEMAND.dialog;
  /** @internal */
  override readonly label = 'the elicitation strategy';

  protected async doApprove(request: ApprovalRequest): Promise<Decision> {
    const answer = request.host?.waitInInbox(request, { dialog: true });
    return answer ?? denied('There is no MCP client or inbox to ask in: it needs createProxy().');
  }
}
