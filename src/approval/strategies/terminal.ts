import { askYesOrNo, hasTerminal, withTerminal } from '../../channels/terminal.js';
import { DEMAND } from '../ask.js';
import type { ApprovalRequest } from '../call.js';
import { type Decision, denied } from '../decision.js';
import { ApprovalStrategy, type StrategyOptions } from '../strategy.js';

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

  protected async doApprove(request: ApprovalRequest): Promise<Decision> {
    const { host, preview, signal = new AbortController().signal } = request;
    if (!hasTerminal())
      return denied('There is no terminal to ask on. Start the proxy from one, or choose another strategy.');
    if (host) return host.waitInInbox(request, { prompt: (text, stop) => this.#prompt(text, stop) });
    const askedAt = Date.now();
    const answer = await this.#prompt(preview, signal);
    const origin = { by: 'the user at the terminal', waitedMs: Date.now() - askedAt };
    return answer?.allow ? { status: 'approved', origin } : denied(answer?.reason, origin);
  }

  async #prompt(
    preview: string,
    signal: AbortSignal,
  ): Promise<{ allow: boolean; reason?: string } | undefined> {
    const answer = await withTerminal((terminal) => askYesOrNo(terminal, preview, this.#maxAttempts, signal));
    switch (answer?.kind) {
      case 'yes':
        return { allow: true };
      case 'no':
        return { allow: false, reason: answer.reason };
      case 'unclear':
        return {
          allow: false,
          reason: `The terminal gave ${this.#maxAttempts} answers that were neither yes nor no.`,
        };
      case 'withdrawn':
        return undefined;
      default:
        return { allow: false, reason: 'The terminal closed with no answer.' };
    }
  }
}
