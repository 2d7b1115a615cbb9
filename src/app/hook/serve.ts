import type { JsonObject } from '../../base/json/values.js';
import type { Log } from '../../base/log.js';
import { chooseConfig, ensureStateFolder } from '../../base/state.js';
import { maskText } from '../../base/text/secrets.js';
import { visibleLine } from '../../base/text/visible.js';
import type { HookClient } from '../../clients/hook-client.js';
import { hasOwnHook } from '../../clients/installed.js';
import type { Deadline } from '../../hooks/deadline.js';
import { Door } from '../../hooks/door.js';
import { openStore } from '../../store/store.js';
import { type Config, loadConfig } from '../config/load.js';
import { Wiring } from '../wiring.js';
import { whileWaiting } from './waiting.js';

const USUAL_HOLD_SECONDS = 240;

export interface Serving {
  sender: HookClient;
  installedFor: HookClient;
  configFlag?: string;
  deadline: Deadline;
  /** Aborts when the client has gone. */
  signal: AbortSignal;
}

const remark = (message: string) => void process.stderr.write(`${visibleLine(maskText(message))}\n`);
/** Clients show a hook's stderr to the user or the model, so it carries only faults. */
const LOG: Log = { debug() {}, info() {}, warn: remark, error: remark, child: () => LOG };

async function configWithin(file: string | undefined, holdSeconds: number): Promise<Config> {
  const config = await loadConfig(file, { usesCache: true });
  const wanted = config.written.holdSeconds ?? USUAL_HOLD_SECONDS;
  return { ...config, holdSeconds: Math.min(wanted, holdSeconds) };
}

/** Answers one event. A throw means that the client must be stopped. */
export async function serveHook(input: JsonObject, serving: Serving): Promise<JsonObject | undefined> {
  const { sender, installedFor, configFlag, deadline, signal } = serving;
  const { holdSeconds } = deadline;
  const isOwnHook = sender === installedFor;
  // Its own hook gets the same call, and two would ask twice.
  const event = isOwnHook || !hasOwnHook(sender) ? sender.read(input, isOwnHook) : undefined;
  if (!event) return sender.write({ say: 'nothing' }, input);
  // Such a client runs the call once it has stopped waiting.
  if (event.moment === 'before' && !sender.settings?.failClosed) await deadline.enforce();

  // The working folder is the agent's, and a repository must not bring its own rules.
  const { file } = chooseConfig(configFlag, { useWorkingFolder: false });
  const load = () => configWithin(file, holdSeconds);
  const config = await load();
  ensureStateFolder();
  const store = await openStore(config.store);
  const runtime = new Wiring(config, store, LOG);
  const { onWait, end } = whileWaiting(runtime, load);
  try {
    return sender.write(
      await new Door(runtime, sender, { signal, deadline, onWait }).answer(event, input),
      input,
    );
  } finally {
    await runtime.recorder.flush();
    await end();
    await runtime.requests.close();
    await store.close();
  }
}
