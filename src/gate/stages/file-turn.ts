import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Decision } from '../../approval/decision.js';
import { buildCard } from '../../card/card.js';
import { hasChanged } from '../../card/file-state.js';
import { stampIfSame } from '../../card/same-change.js';
import { digest } from '../../json/digest.js';
import type { JsonObject } from '../../json/values.js';
import type { Site } from '../../policy/conditions/condition.js';
import type { Leases } from '../../store/leases.js';
import type { ToolDefinition } from '../../tools/tool.js';

const MAX_WAIT_SECONDS = 60;
const TRY_EVERY_MS = 40;
const NAMES_FILE = /^(?:path|file|file_?path|filename)$/i;

interface Turning {
  leases: Leases;
  tool: ToolDefinition;
  serverId: string;
  site: Site;
  signal?: AbortSignal;
}

/** The same for every spelling of a file, whether or not it exists yet. */
async function realPathOf(file: string): Promise<string> {
  const folder = path.dirname(file);
  return realpath(file).catch(async () =>
    folder === file ? file : path.join(await realPathOf(folder), path.basename(file)),
  );
}

/** Keeps other approved calls, of any process, off the file that this one changes. */
export class FileTurn {
  /** The call would no longer do what was approved. */
  outdated = false;
  #name?: string;

  constructor(private readonly call: Turning) {}

  /** Waits for the turn. The gate asks again about an approval whose stamp is not the file's. */
  async take<T extends Decision>(decision: T, args: JsonObject): Promise<T> {
    if (decision.status !== 'approved') return decision;
    const { tool, site } = this.call;
    const { origin, arguments: final = args } = decision;
    const name = await this.#nameOf(final, origin?.file?.path);
    if (name) await this.#wait(name, origin?.requestId);
    if (!origin?.file || !(await hasChanged(origin.file))) return decision;
    const file = await stampIfSame(origin.file, tool, final, site);
    this.outdated = !file;
    return file ? { ...decision, origin: { ...origin, file } } : decision;
  }

  async release(): Promise<void> {
    const name = this.#name;
    this.#name = undefined;
    if (name) await this.call.leases.release(name);
  }

  async #nameOf(args: JsonObject, stamped?: string): Promise<string | undefined> {
    const { tool, site, serverId } = this.call;
    const card = stamped ? undefined : await buildCard(tool, args, site);
    const file = stamped ?? card?.file?.path;
    if (file) return digest(await realPathOf(file));
    // A file that only the server can find is known by the server and the name.
    const written = card?.note && card.fields.find(({ name }) => NAMES_FILE.test(name));
    return written ? digest([serverId, path.normalize(written.text)]) : undefined;
  }

  async #wait(name: string, requestId?: string): Promise<void> {
    const { leases, signal } = this.call;
    const deadline = Date.now() + MAX_WAIT_SECONDS * 1000;
    await this.release();
    if (requestId) leases.keep(requestId);
    try {
      while (!(await leases.take(name))) {
        if (Date.now() > deadline)
          throw new Error(`another call has been changing the same file for ${MAX_WAIT_SECONDS} s`);
        await setTimeout(Math.random() * TRY_EVERY_MS, undefined, { signal });
      }
      this.#name = name;
    } finally {
      if (requestId) leases.drop(requestId);
    }
  }
}
