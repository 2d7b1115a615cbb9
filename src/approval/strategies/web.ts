import { DEMAND } from '../ask.js';
import type { ApprovalRequest } from '../call.js';
import { type Decision, denied } from '../decision.js';
import { ApprovalStrategy } from '../strategy.js';

/** Asks in the inbox only: the client is not trusted to ask. */
export class WebApproval extends ApprovalStrategy {
  /** @internal */
  override readonly demand = DEMAND.person;
  /** @internal */
  override readonly label = 'the web strategy';

  protected async doApprove(request: ApprovalRequest): Promise<Decision> {
    return (
      request.host?.waitInInbox(request, {}) ?? denied('There is no inbox to ask in: it needs createProxy().')
    );
  }
}
