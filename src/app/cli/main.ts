import { codeOf, UsageError, UserError } from '../../base/errors.js';
import { maskText } from '../../base/text/secrets.js';
import { visibleLine } from '../../base/text/visible.js';
import { paint } from './output.js';

function report(error: unknown): number {
  const expected = error instanceof UserError || (error instanceof Error && 'syscall' in error);
  const text = expected ? visibleLine(error.message) : error instanceof Error ? error.stack : error;
  process.stderr.write(`${paint('red', 'error:', process.stderr)} ${maskText(String(text))}\n`);
  if (error instanceof UserError && error.hint)
    process.stderr.write(`${paint('dim', `hint: ${visibleLine(error.hint)}`, process.stderr)}\n`);
  return error instanceof UsageError ? 2 : 1;
}

/** A hook's line as `wrap` writes it. It runs twice for each call of an agent, so it does not wait for commander. */
function asHookLine([command, client = '-', ...rest]: string[]) {
  const take = (flag: string) => (rest[0] === flag && rest.length > 1 ? rest.splice(0, 2)[1] : undefined);
  const line = { client, config: take('--config'), timeLimit: take('--time-limit') };
  return command === 'hook' && !client.startsWith('-') && rest.length === 0 ? line : undefined;
}

async function start(words: string[]): Promise<void> {
  const line = asHookLine(words);
  if (line) return (await import('./hook.js')).hook(line.client, line);
  return (await import('./program.js')).runProgram(words);
}

/** A library may have left a timer or a socket behind, which must not keep a finished command alive. */
async function exit(): Promise<void> {
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
  );
  process.exit();
}

// A reader such as `head` may stop early.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') process.exitCode = report(error);
});
start(process.argv.slice(2))
  .catch((error) => {
    process.exitCode = report(error);
  })
  .then(exit);
