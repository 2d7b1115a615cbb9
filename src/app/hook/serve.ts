// Answers one event of a hook: in the daemon, or in the hook's own process.
import { PROGRAM } from '../../base/about.js';
import { adviceOf, UsageError } from '../../base/errors.js';
import { type JsonObject, stringify } from '../../base/json/values.js';
import type { Log } from '../../base/log.js';
import { chooseConfig, ensureStateFolder } from '../../base/state.js';
import { maskText } from '../../base/text/secrets.js';
import { visibleLine } from '../../base/text/visible.js';
import { COPILOT } from '../../clients/copilot/hook.js';
import type { HookClient, HookEvent, Reply } from '../../clients/hook-client.js';
import { parseInput } from '../../clients/hook-input.js';
import { hookClientNamed, senderOf } from '../../clients/hookable.js';
import { hasOwnHook } from '../../clients/installed.js';
import { Deadline } from '../../hooks/deadline.js';
import { Door } from '../../hooks/door.js';
import type { Store } from '../../store/store.js';
import type { Config } from '../config/load.js';
import { keepReloading } from '../reload.js';
import { Wiring } from '../wiring.js';
import { blocked, type Outcome } from './outcome.js';

const USUAL_HOLD_SECONDS = 240;

export interface HookOptions {
  config?: string;
  timeLimit?: string;
}

/** What an event gets from the process that judges it. */
export interface HookHost {
  /** When the hook's process began, by `performance.now()`. */
  startedAt: number;
  /** Aborts when the client has gone. */
  signal: AbortSignal;
  /** Aborts when holds are to end early. */
  draining?: AbortSignal;
  /** Told how the hook must end if it has no answer by the deadline. With `failsOpen`, the client would run the call soon after. */
  setDeadline(deadline: Deadline, fallback: Outcome, failsOpen: boolean): void;
  loadConfig(file: string | undefined): Promise<Config>;
  storeFor(config: Config): Promise<Store>;
  onWait?(config: Config): Promise<void>;
}

const asRemark = (message: string) => `${visibleLine(maskText(message))}\n`;

function limitFrom(flag: string | undefined): number | undefined {
  if (flag === undefined) return undefined;
  if (!/^[1-9]\d{0,4}$/.test(flag))
    throw new UsageError(`--time-limit: "${flag}" is not a number of seconds.`);
  return Number(flag);
}

export class HookRun {
  readonly #installedFor: HookClient;
  readonly #limit?: number;
  #input?: JsonObject;
  #remarks = '';
  /** Clients show a hook's stderr to the user or the model, so it carries only faults. */
  readonly #log: Log = {
    debug() {},
    info() {},
    warn: (message) => this.#log.error(message),
    error: (message) => {
      this.#remarks += asRemark(message);
    },
    child: () => this.#log,
  };

  /** Throws if the command line is wrong. */
  constructor(
    name: string,
    private readonly options: HookOptions,
    private readonly host: HookHost,
  ) {
    this.#installedFor = hookClientNamed(name);
    this.#limit = limitFrom(options.timeLimit);
  }

  failure(error: unknown): Outcome {
    const wayOut = `Tell the user. In a terminal, "${PROGRAM} doctor" looks for the fault, and "${PROGRAM} unwrap ${this.#installedFor.name} --hooks" removes the hook.`;
    const { code, stderr } = blocked(asRemark(adviceOf(error)) + wayOut);
    const denial = { permissionDecision: 'deny', permissionDecisionReason: stderr.trimEnd() };
    // Copilot CLI drops stderr.
    const stdout = this.#input && COPILOT.sent(this.#input) ? stringify(denial) : '';
    return { code, stdout, stderr: this.#remarks + stderr };
  }

  #deadlineOf(client: HookClient, event?: HookEvent): Deadline {
    const deadline = new Deadline(this.#limit ?? client.limitSeconds, this.host.startedAt);
    const failsOpen = event?.moment === 'before' && !client.settings?.failClosed;
    this.host.setDeadline(deadline, this.failure(deadline.missed), failsOpen);
    return deadline;
  }

  async answer(text: string | Promise<string>): Promise<Outcome> {
    try {
      this.#deadlineOf(this.#installedFor);
      const input = parseInput(await text);
      this.#input = input;
      const sender = senderOf(input, this.#installedFor);
      const isOwnHook = sender === this.#installedFor;
      // Its own hook gets the same call, and two would ask twice.
      const event = isOwnHook || !hasOwnHook(sender) ? sender.read(input, isOwnHook) : undefined;
      const deadline = this.#deadlineOf(sender, event);
      const reply = event ? await this.#judge(sender, event, input, deadline) : { say: 'nothing' as const };
      const output = sender.write(reply, input);
      deadline.check();
      return { code: 0, stdout: output ? `${stringify(output)}\n` : '', stderr: this.#remarks };
    } catch (error) {
      return this.failure(error);
    }
  }

  /** Each event has a wiring of its own, so that its leases and its hold end with it. */
  async #judge(sender: HookClient, event: HookEvent, input: JsonObject, deadline: Deadline): Promise<Reply> {
    const { host } = this;
    const { holdSeconds } = deadline;
    // The working folder is the agent's, and a repository must not bring its own rules.
    const { file } = chooseConfig(this.options.config, { useWorkingFolder: false });
    const load = async () => {
      const config = await host.loadConfig(file);
      return {
        ...config,
        holdSeconds: Math.min(config.written.holdSeconds ?? USUAL_HOLD_SECONDS, holdSeconds),
      };
    };
    const config = await load();
    ensureStateFolder();
    const runtime = new Wiring(config, await host.storeFor(config), this.#log);
    const drain = () => runtime.beginDraining();
    let stopReloading: (() => void) | undefined;
    const onWait = async () => {
      if (file) stopReloading ??= keepReloading(runtime, file, load);
      runtime.requests.sweep().catch(() => {});
      await host.onWait?.(runtime.config);
    };
    host.draining?.addEventListener('abort', drain);
    if (host.draining?.aborted) drain();
    try {
      return await new Door(runtime, sender, { signal: host.signal, deadline, onWait }).answer(event, input);
    } finally {
      host.draining?.removeEventListener('abort', drain);
      stopReloading?.();
      await runtime.close();
    }
  }
}
