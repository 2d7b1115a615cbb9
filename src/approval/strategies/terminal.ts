import { DEMAND } from '../ask.js';
import type { ApprovalRequest } from '../call.js';
import { type Decision, denied } from '../decision.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';
import { askYesOrNo, withTerminal } from '../terminal-prompt.js';

/** Asks `y/n` on the controlling terminal, never on the standard streams that MCP may be using. */
export class TerminalApproval extends ApprovalStrategy {
  /** @internal */
  override readonly demand = DEMAND.person;
  /** @internal */
  override readonly label = 'the terminal strategy';
  readonly #maxAttempts: number;

  constructor({ maxAttempts = 10, ...options }: StrategyOptions & { maxAttempts?: number } = {}) {
    super(options);
    if (!Number.isInteger(maxAttempts) || maxAttempts < 1)
      throw new TypeError('"maxAttempts" must be 1 or more.');
    this.#maxAttempts = maxAttempts;
  }

  protected async doApprove({ preview, signal, host }: ApprovalRequest): Promise<Decision> {
    const expiry = host && AbortSignal.timeout(Math.ceil(host.rules().expireSeconds * 1000));
    const stop = AbortSignal.any([signal, expiry].filter((source) => source !== undefined));
    const answer = await withTerminal((terminal) => askYesOrNo(terminal, preview, this.#maxAttempts, stop));
    const origin = { by: 'the user at the terminal', person: true };
    switch (answer?.kind) {
      case 'yes':
        return { status: 'approved', origin };
      case 'no':
        return denied(answer.reason, origin);
      case 'unclear':
        return denied(`The terminal gave ${this.#maxAttempts} answers that were neither yes nor no.`);
      case 'withdrawn':
        return expiry?.aborted ? { status: 'expired' } : denied('The caller has gone.');
      case 'closed':
        return denied('The terminal closed with no answer.');
      default:
        return denied(
          'There is no terminal to ask on. Start the proxy from one, or choose another strategy.',
        );
    }
  }
}
