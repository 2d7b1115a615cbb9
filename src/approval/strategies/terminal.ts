import { hasTerminal } from '../../base/system/terminal.js';
import type { Decision } from '../../call/decision.js';
import { askAtTerminal, terminalChannel } from '../../inbox/channels/terminal.js';
import type { ApprovalRequest } from '../request.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';

/** Asks `y/n` on the controlling terminal, never on the standard streams that MCP may be using. */
export class TerminalApproval extends ApprovalStrategy {
  readonly #maxAttempts: number;

  constructor(options: StrategyOptions & { maxAttempts?: number } = {}) {
    super(options, { name: 'the terminal strategy', answeredBy: 'person', options: ['maxAttempts'] });
    const { maxAttempts = 10 } = options;
    if (!Number.isInteger(maxAttempts) || maxAttempts < 1)
      throw new TypeError('"maxAttempts" must be 1 or more.');
    this.#maxAttempts = maxAttempts;
  }

  protected async doApprove(request: ApprovalRequest): Promise<Decision> {
    if (!hasTerminal())
      return {
        status: 'denied',
        reason: 'There is no terminal to ask on. Start the proxy from one, or choose another strategy.',
      };
    const channel = terminalChannel(this.#maxAttempts);
    if (request.hasInbox) return request.ask(channel);
    const { preview, signal = new AbortController().signal } = request;
    const answer = await askAtTerminal(preview, this.#maxAttempts, signal);
    return answer?.allow
      ? { status: 'approved', by: channel.by }
      : { status: 'denied', reason: answer?.reason, by: channel.by };
  }
}
