import { askYesOrNo, withTerminal } from '../../base/system/terminal.js';
import { type Answer, AT_THE_TERMINAL } from '../requests/answers.js';
import type { Channel } from '../requests/channel.js';

/** There is no answer when the question was withdrawn. */
export async function askAtTerminal(
  preview: string,
  maxAttempts: number,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  const answer = await withTerminal((terminal) => askYesOrNo(terminal, preview, maxAttempts, signal));
  switch (answer?.kind) {
    case 'yes':
      return { allow: true };
    case 'no':
      return { allow: false, reason: answer.reason };
    case 'unclear':
      return {
        allow: false,
        reason: `The terminal gave ${maxAttempts} answers that were neither yes nor no.`,
      };
    case 'withdrawn':
      return undefined;
    default:
      return { allow: false, reason: 'The terminal closed with no answer.' };
  }
}

export function terminalChannel(maxAttempts: number): Channel {
  return {
    by: AT_THE_TERMINAL.by,
    async present(request, signal) {
      const answer = await askAtTerminal(request.preview, maxAttempts, signal);
      return answer && (await request.answer(answer)) ? 'taken' : 'unseen';
    },
  };
}
