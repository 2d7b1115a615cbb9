import { DEMAND } from '../../call/ask.js';
import { type Decision, denied } from '../../call/decision.js';
import { askAtTerminal, terminalChannel } from '../../channels/terminal.js';
import { AT_THE_TERMINAL } from '../../requests/answers.js';
import { hasTerminal } from '../../system/terminal.js';
import { commonOptions } from '../options.js';
import { type ApprovalRequest, INSIDE } from '../request.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';
import { declare } from '../traits.js';

/** Asks `y/n` on the controlling terminal, never on the standard streams that MCP may be using. */
export class TerminalApproval extends ApprovalStrategy {
  readonly #maxAttempts: number;

  constructor(options: StrategyOptions & { maxAttempts?: number } = {}) {
    super(commonOptions(options, ['maxAttempts'], new.target !== TerminalApproval));
    const { maxAttempts = 10 } = options;
    if (!Number.isInteger(maxAttempts) || maxAttempts < 1)
      throw new TypeError('"maxAttempts" must be 1 or more.');
    this.#maxAttempts = maxAttempts;
    declare(this, { label: 'the terminal strategy', demand: DEMAND.person });
  }

  protected async doApprove(request: ApprovalRequest): Promise<Decision> {
    if (!hasTerminal())
      return denied('There is no terminal to ask on. Start the proxy from one, or choose another strategy.');
    const { inbox, question } = request[INSIDE];
    if (inbox) return inbox.ask(question, terminalChannel(this.#maxAttempts));
    const { preview, signal = new AbortController().signal } = request;
    const answer = await askAtTerminal(preview, this.#maxAttempts, signal);
    const origin = { by: AT_THE_TERMINAL.by, isTyped: true };
    return answer?.allow ? { status: 'approved', origin } : denied(answer?.reason, origin);
  }
}
