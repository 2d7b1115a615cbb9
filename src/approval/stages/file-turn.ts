import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { digest } from '../../base/json/digest.js';
import type { JsonObject } from '../../base/json/values.js';
import { clock } from '../../base/time.js';
import type { Call } from '../../call/call.js';
import type { Approval } from '../../call/decision.js';
import { buildCard } from '../../inbox/card/card.js';
import type { Leases } from '../../store/leases.js';

const MAX_WAIT_SECONDS = 60;
const TRY_EVERY_MS = 40;
const NAMES_FILE = /^(?:path|file|file_?path|filename)$/i;

/** The same for every spelling of a file, whether or not it exists yet. */
async function realPathOf(file: string): Promise<string> {
  const folder = path.dirname(file);
  return realpath(file).catch(async () =>
    folder === file ? file : path.join(await realPathOf(folder), path.basename(file)),
  );
}

async function turnFor({ tool, site, serverId }: Call, args: JsonObject, stamped?: string) {
  const card = stamped ? undefined : await buildCard(tool, args, site);
  const file = stamped ?? card?.file?.path;
  if (file) return digest(await realPathOf(file));
  // A file that only the server can find is known by the server and the name.
  const written = card?.note && card.fields.find(({ name }) => NAMES_FILE.test(name));
  return written ? digest([serverId, path.normalize(written.text)]) : undefined;
}

async function waitFor(
  turn: string,
  leases: Leases,
  signal?: AbortSignal,
  requestId?: string,
): Promise<void> {
  const deadline = clock.now() + MAX_WAIT_SECONDS * 1000;
  if (requestId) leases.keep(requestId);
  try {
    while (!(await leases.take(turn))) {
      if (clock.now() > deadline)
        throw new Error(`another call has been changing the same file for ${MAX_WAIT_SECONDS} s`);
      await setTimeout(Math.random() * TRY_EVERY_MS, undefined, { signal });
    }
  } finally {
    if (requestId) leases.drop(requestId);
  }
}

/** Keeps other approved calls, of any process, off the file that an approved call changes. */
export class FileTurns {
  readonly #turns = new Map<string, string>();

  constructor(private readonly leases: Leases) {}

  async take(call: Call, yes: Omit<Approval, 'status'>, signal?: AbortSignal): Promise<void> {
    const turn = await turnFor(call, yes.arguments ?? call.arguments, yes.answered?.file?.path);
    await this.release(call);
    if (!turn) return;
    await waitFor(turn, this.leases, signal, yes.requestId);
    this.#turns.set(call.id, turn);
  }

  async release({ id }: Call): Promise<void> {
    const turn = this.#turns.get(id);
    if (turn && this.#turns.delete(id)) await this.leases.release(turn);
  }
}
