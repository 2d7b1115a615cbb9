import path from 'node:path';
import { asObject, isObject } from '../../base/json/values.js';

const LISTS_PACKAGES =
  /ependencies|^(?:overrides|resolutions|packageManager|requires|dependency-groups|sources?|index|patch|replace|(?:dev-)?packages|(?:extra-)?index-url)$/;
/** The project's own packages are its own code. */
const IS_LOCAL = / (?:workspace:\S*|path [\w./-]+|workspace true)$/;
const SOURCE_IN_LOCK =
  /(?:resolved|resolution|tarball|url|registry|git|repo)\b[^\n]{0,200}?((?:git[+@:]|github:|ssh:)[^\s"'#,}]+|https?:\/\/(?:codeload\.)?github\.com\/[\w.-]+\/[\w.-]+|https?:\/\/[^\s/"']+)/g;

/** One line for each value under a key that lists packages, led by the keys below that one. */
function* listed(value: unknown, keys?: string[]): Generator<string> {
  if (Array.isArray(value)) for (const item of value) yield* listed(item, keys);
  else if (isObject(value))
    for (const [key, inner] of Object.entries(value))
      yield* listed(inner, keys ? [...keys, key] : LISTS_PACKAGES.test(key) ? [] : undefined);
  else if (keys) yield [...keys, String(value)].join(' ');
}

const linesOf = (text: string) =>
  text.split('\n').map((line) => line.replace(/(?:^|\s)(?:#|\/\/).*/, '').trim());

async function entriesOf(name: string, text: string): Promise<string[]> {
  if (/lock|shrinkwrap/.test(name)) {
    const sourceLines = text.replace(/"funding": *(?:\{[^}]*\}|\[[^\]]*\])/g, '');
    return [...sourceLines.matchAll(SOURCE_IN_LOCK)].map(([, source]) => `packages from ${source}`);
  }
  if (name === 'package.json') {
    const { scripts, jest, config, ...manifest } = asObject(JSON.parse(text));
    return [...listed(manifest)];
  }
  if (/\.toml$|^Pipfile$/.test(name)) return [...listed((await import('smol-toml')).parse(text))];
  if (!name.startsWith('go.')) return linesOf(text);
  return linesOf(text)
    .filter((line) => !/^(?:module|go|use) |^\w+ \($|^\)$|^\.\//.test(line))
    .map((line) => line.replace(/^require /, ''));
}

/** The packages that a file lists, one a line. For a lock file, the places that they come from. */
export async function packagesIn(file: string, text: string): Promise<string> {
  const entries = await entriesOf(path.basename(file), text).catch(() => linesOf(text));
  return [...new Set(entries)]
    .filter((entry) => entry && !IS_LOCAL.test(entry))
    .sort()
    .join('\n');
}

/** The name in `ms@2`, `requests>=2` or `serde version 1`, where the rest is no more than a version. */
export function registryNameIn(entry: string): string | undefined {
  const [, name, rest = ''] = /^(@?\w[\w./-]*)(.*)$/s.exec(entry) ?? [];
  return /[:/]|\bgit\b/.test(rest) ? undefined : name?.toLowerCase();
}
