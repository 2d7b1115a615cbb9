import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../base/errors.js';
import { sameJson, sha256 } from '../../base/json/digest.js';
import { readText } from '../../base/json/jsonc.js';
import { isObject, mapValues } from '../../base/json/values.js';
import { ensureStateFolder, stateFolder } from '../../base/state.js';
import { clock } from '../../base/time.js';
import type { ClientFile } from '../../clients/files/clients.js';
import { type Change, meaningOf, withEntries } from '../../clients/files/document.js';
import { pathsInFolder } from '../../clients/files/places.js';

/** In the private state folder and not beside the file, where a repository could pick up its secrets. */
const folder = () => path.join(stateFolder(), 'backups');
const endingOf = ({ file }: ClientFile) => `-${sha256(file).slice(0, 8)}-${path.basename(file)}`;

/** The newest first. */
export const backupsOf = (source: ClientFile) =>
  pathsInFolder(folder())
    .filter((name) => name.endsWith(endingOf(source)))
    .reverse();

export function backUp(source: ClientFile, text: string): string {
  ensureStateFolder();
  mkdirSync(folder(), { recursive: true });
  const time = new Date(clock.now()).toISOString().replace(/[:.]/g, '-');
  const backup = path.join(folder(), `${time}-${source.client.name}${endingOf(source)}`);
  writeFileSync(backup, text, { mode: 0o600 });
  return backup;
}

/** An empty list or table means what none does, and a wrapped entry does not say which it had. */
function withoutEmpties(value: unknown): unknown {
  if (!isObject(value)) return value;
  const isEmpty = (item: unknown) =>
    (isObject(item) || Array.isArray(item)) && Object.keys(item).length === 0;
  return Object.fromEntries(
    Object.entries(mapValues(value, withoutEmpties)).filter(([, item]) => !isEmpty(item)),
  );
}

/** Takes back, in `text`, the one stretch in which `after` differs from `before`. */
function reverted(text: string, before: string, after: string): string {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return text.replace(after.slice(head, after.length - tail), () => before.slice(head, before.length - tail));
}

interface Unwrapping {
  wrapped: Change;
  plain: Change;
}

/** The text with these entries spelled as a backup has them, if one has them with the same meaning. */
function asBackedUp(source: ClientFile, text: string, steps: Unwrapping[]): string | undefined {
  const gist = (version: string) => withoutEmpties(meaningOf(source, version));
  const plain = steps.map((step) => step.plain);
  const wrapped = steps.map((step) => step.wrapped);
  const goal = gist(withEntries(source, text, plain));
  for (const backup of backupsOf(source)) {
    try {
      const before = readText(backup);
      const candidate = reverted(text, before, withEntries(source, before, wrapped));
      if (sameJson(gist(candidate), goal)) return candidate;
    } catch (error) {
      // A backup that does not fit gives text that does not parse.
      if (!(error instanceof UserError)) throw error;
    }
  }
  return undefined;
}

/** An entry that has not been edited since it was wrapped gets its old bytes back, and any other its meaning. */
export function restored(source: ClientFile, text: string, steps: Unwrapping[]): string {
  if (steps.length === 0) return text;
  return (
    asBackedUp(source, text, steps) ??
    steps.reduce(
      (edited, step) => asBackedUp(source, edited, [step]) ?? withEntries(source, edited, [step.plain]),
      text,
    )
  );
}
