import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { PROGRAM } from '../../base/about.js';
import { adviceOf, UsageError } from '../../base/errors.js';
import { type JsonObject, stringify } from '../../base/json/values.js';
import { maskText } from '../../base/text/secrets.js';
import { visibleLine } from '../../base/text/visible.js';
import { COPILOT } from '../../clients/copilot/hook.js';
import { parseInput } from '../../clients/hook-input.js';
import { hookClientNamed, senderOf } from '../../clients/hookable.js';
import { Deadline } from '../../hooks/deadline.js';
import { serveHook } from '../hook/serve.js';

/** The one exit code that every client takes for a refusal. */
const BLOCKS = 2;

interface HookOptions {
  config?: string;
  timeLimit?: string;
}

function limitFrom(flag: string | undefined): number | undefined {
  if (flag !== undefined && !/^[1-9]\d{0,4}$/.test(flag))
    throw new UsageError(`--time-limit: "${flag}" is not a number of seconds.`);
  return flag === undefined ? undefined : Number(flag);
}

/** Clients let a call go on when its hook fails in any other way, so every failure ends here. */
function block(name: string, error: unknown, input?: JsonObject): void {
  if (process.exitCode === BLOCKS) return;
  const cause = visibleLine(maskText(adviceOf(error)));
  const wayOut = `Tell the user. In a terminal, "${PROGRAM} doctor" looks for the fault, and "${PROGRAM} unwrap ${name} --hooks" removes the hook.`;
  process.exitCode = BLOCKS;
  const reason = `Blocked, because the approval hook failed: ${cause}\n${wayOut}`;
  // Copilot CLI drops stderr.
  if (input && COPILOT.sent(input))
    process.stdout.write(stringify({ permissionDecision: 'deny', permissionDecisionReason: reason }));
  process.stderr.write(`${reason}\n`, () => process.exit());
}

export async function hook(name: string, options: HookOptions): Promise<void> {
  const installedFor = hookClientNamed(name);
  const given = limitFrom(options.timeLimit);
  let input: JsonObject | undefined;
  const fail = (error: unknown) => block(name, error, input);
  const gone = new AbortController();
  process.on('uncaughtException', fail);
  process.stdout.on('error', () => gone.abort());
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => gone.abort());

  let timer = new Deadline(given ?? installedFor.limitSeconds).whenMissed(fail);
  try {
    input = parseInput(await text(addAbortSignal(gone.signal, process.stdin)));
    const sender = senderOf(input, installedFor);
    const deadline = new Deadline(given ?? sender.limitSeconds);
    clearTimeout(timer);
    timer = deadline.whenMissed(fail);
    const serving = { sender, installedFor, deadline, configFlag: options.config, signal: gone.signal };
    const output = await serveHook(input, serving);
    deadline.check();
    if (output && process.exitCode !== BLOCKS) process.stdout.write(`${stringify(output)}\n`);
  } catch (error) {
    fail(error);
  } finally {
    clearTimeout(timer);
  }
}
