import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { PROGRAM } from '../about.js';
import { adviceOf, UsageError } from '../errors.js';
import { COPILOT } from '../hooks/clients/copilot.js';
import { hookClientNamed, senderOf } from '../hooks/clients/index.js';
import { parseInput } from '../hooks/input.js';
import { serveHook } from '../hooks/serve.js';
import { type JsonObject, stringify } from '../json/values.js';
import { maskText } from '../text/secrets.js';
import { visibleLine } from '../text/visible.js';

/** The one exit code that every client takes for a refusal. */
const BLOCKS = 2;
/** The shares of the client's time limit after which a hold ends, and after which the hook gives up. */
const [HOLD_SHARE, DEADLINE_SHARE] = [0.75, 0.9];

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
  const msLeft = (seconds: number) => Math.max(0, (seconds - process.uptime()) * 1000);
  const giveUpWithin = (limit: number) =>
    setTimeout(fail, msLeft(limit * DEADLINE_SHARE), `it had no answer within the client's ${limit} s.`);
  const gone = new AbortController();
  process.on('uncaughtException', fail);
  process.stdout.on('error', () => gone.abort());
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => gone.abort());

  let deadline = giveUpWithin(given ?? installedFor.limitSeconds);
  try {
    input = parseInput(await text(addAbortSignal(gone.signal, process.stdin)));
    const sender = senderOf(input, installedFor);
    const limit = given ?? sender.limitSeconds;
    clearTimeout(deadline);
    deadline = giveUpWithin(limit);
    const holdSeconds = msLeft(limit * HOLD_SHARE) / 1000;
    const serving = { sender, installedFor, holdSeconds, configFlag: options.config, signal: gone.signal };
    const output = await serveHook(input, serving);
    if (output) process.stdout.write(`${stringify(output)}\n`);
  } catch (error) {
    fail(error);
  } finally {
    clearTimeout(deadline);
  }
}
