import { homedir } from 'node:os';
import path from 'node:path';
import { COMMAND_NAMES, looksLikeSql } from '../../card/card.js';
import type { JsonObject } from '../../json/values.js';
import { Doubt, type Site } from '../../policy/conditions/condition.js';
import { hostIn } from '../../policy/conditions/host.js';
import { placesOf } from '../../policy/conditions/places.js';
import type { Conditions } from '../../policy/rule.js';
import { compileWhen } from '../../policy/when.js';

export type Scope = Record<string, Conditions>;

const PATH_LIKE_NAME = /path|file|dir|folder|^(?:source|destination|src|dst|cwd|root)$/i;
/** With these, words added after any prefix can do anything, so no prefix is narrow. */
const RUNS_ANYTHING =
  /^(?:(?:ba|z|da)?sh|sudo|env|xargs|eval|exec|find|awk|sed|rm|mv|cp|dd|chmod|chown|kill|curl|wget|ssh|npx|node|deno|python[\d.]*|ruby|perl|php)$/;
const TAKES_A_SCRIPT = /^(?:run|exec|x|dlx|compose)$/;

function folderOf(value: string, name: string, site: Site): string | undefined {
  const places = placesOf(value, { site, certain: true, memo: new Map() });
  const file = places instanceof Doubt ? undefined : places.reached[0];
  if (!file) return undefined;
  const folder = /dir|folder|cwd|root|repo/i.test(name) ? file : path.posix.dirname(file);
  // A folder that holds the whole home is not narrow, so the file stands alone.
  const tooWide = `${homedir().replaceAll('\\', '/')}/`.startsWith(`${folder.replace(/\/$/, '')}/`);
  return tooWide ? (folder === file ? undefined : file) : folder;
}

async function prefixesOf(line: string): Promise<string[] | undefined> {
  const { commandsIn } = await import('../../effects/shell/commands.js');
  const prefixes = commandsIn(line).map(({ words }) => {
    const plain = words.findIndex((word) => !/^[\w./:@%+=,-]+$/.test(word ?? ''));
    const known = words.slice(0, plain < 0 ? undefined : plain);
    const [program = '', second = ''] = known;
    if (RUNS_ANYTHING.test(path.basename(program))) return '';
    if (second.startsWith('-')) return plain < 0 ? known.join(' ') : '';
    const length = TAKES_A_SCRIPT.test(second) ? 3 : /^[a-z][a-z-]*$/.test(second) ? 2 : 1;
    return known.length < length || (length === 1 && plain === 1) ? '' : known.slice(0, length).join(' ');
  });
  return prefixes.length > 0 && !prefixes.includes('') ? [...new Set(prefixes)] : undefined;
}

/** `false` for an argument that needs a condition and has no narrow one. */
async function conditionFor(
  name: string,
  value: unknown,
  site: Site,
): Promise<Conditions | false | undefined> {
  const texts = [value].flat().filter((item) => typeof item === 'string');
  const [text] = texts;
  if (text === undefined) return undefined;
  const each = (find: (item: string) => string | undefined) => {
    const found = texts.map(find);
    return found.every((item) => item !== undefined) && [...new Set(found)];
  };
  if (COMMAND_NAMES.includes(name)) {
    const command = typeof value === 'string' && (await prefixesOf(value));
    return command ? { command } : false;
  }
  if (looksLikeSql(name, text)) return { sql: ['read'] };
  if (/ur[li]s?$|endpoint|link/i.test(name) && !text.startsWith('file:')) {
    const host = each(hostIn);
    return host && { host };
  }
  if (!PATH_LIKE_NAME.test(name) || /text|content|pattern/i.test(name)) return undefined;
  const within = each((item) => folderOf(item, name, site));
  return within && { within };
}

export async function scopeCovers(
  scope: Scope,
  args: JsonObject,
  inputSchema: JsonObject,
  site: Site,
): Promise<boolean> {
  try {
    const when = await compileWhen(scope, '/');
    return (await when(args, inputSchema, { site, certain: true, memo: new Map() })).matched;
  } catch {
    return false;
  }
}

/** The narrowest folder, command prefix, host or kind of SQL that takes in this call, if there is one. */
export async function narrowScope(args: JsonObject, site: Site): Promise<Scope | undefined> {
  const scope: Scope = {};
  for (const [name, value] of Object.entries(args)) {
    const condition = await conditionFor(name, value, site);
    if (condition === false) return undefined;
    if (condition) scope[name] = condition;
  }
  return Object.keys(scope).length > 0 && (await scopeCovers(scope, args, {}, site)) ? scope : undefined;
}

export function describeScope(scope: Scope): string {
  const list = (value: unknown) => [value].flat().join(', ');
  return Object.entries(scope)
    .map(([name, { within, command, host }]) => {
      if (within) return `${name} within ${list(within)}`;
      if (command) return `commands starting with ${list(command)}`;
      return host ? `${name} on ${list(host)}` : 'SQL that only reads';
    })
    .join(' and ');
}
