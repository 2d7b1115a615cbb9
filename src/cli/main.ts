import { CommanderError } from 'commander';
import { codeOf, UsageError, UserError } from '../errors.js';
import { maskText } from '../text/secrets.js';
import { visibleLine } from '../text/visible.js';
import { paint } from './output.js';
import { runProgram } from './program.js';

function report(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const expected = error instanceof UserError || (error instanceof Error && 'syscall' in error);
  const text = expected ? visibleLine(error.message) : error instanceof Error ? error.stack : error;
  process.stderr.write(`${paint('red', 'error:', process.stderr)} ${maskText(String(text))}\n`);
  if (error instanceof UserError && error.hint)
    process.stderr.write(`${paint('dim', `hint: ${visibleLine(error.hint)}`, process.stderr)}\n`);
  return error instanceof UsageError ? 2 : 1;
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
runProgram(process.argv.slice(2))
  .catch((error) => {
    process.exitCode = report(error);
  })
  .then(exit);
