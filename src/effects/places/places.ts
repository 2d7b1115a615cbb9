import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf } from '../../base/errors.js';
import { expandHome } from '../../base/system/home.js';
import { remembered, spend } from '../../call/budget.js';
import { Doubt, type Outcome, type Reading } from '../../call/condition.js';
import type { Site } from '../../call/site.js';
import { followLinks, HAS_OTHER_FORMS, ignoresCase } from './links.js';
import { isWindowsAlias, onItsDrive, WINDOWS_PATH } from './windows-paths.js';

const MAX_PATH_LENGTH = 4096;
const GIVE_A_PATH = 'give it as a plain absolute path';

/** What a path may mean to a server, each with forward slashes. */
interface Places {
  /** As written, with `..` taken out. */
  written: string;
  /** Where it leads. Servers differ on whether `..` or a link comes first, so there may be several. */
  reached: string[];
  /** Other names that it may have. They count against it, and never for it. */
  aliases: string[];
  ignoresCase: boolean;
}

function isWindows(text: string, site: Site): boolean {
  return site.local ? path.sep === '\\' : WINDOWS_PATH.test(text) || /^file:\/+[a-z]:/i.test(text);
}

function absolutePath(value: string, site: Site, windows: boolean): string {
  let text = site.local ? expandHome(value) : value;
  if (/^file:/i.test(text)) {
    if (/[?#\\\t\n\r]/.test(text)) throw new Error('the file URL can be read in more than one way');
    text = fileURLToPath(text, { windows });
  }
  if (text.startsWith('~')) throw new Error('its home folder is not known');
  if (text === '' || text.includes('\0') || /^[a-z][\w+.-]+:\/\//i.test(text))
    throw new Error('it is not a path');
  if (windows ? isWindowsAlias(text, site.local) : !site.local && /\\|^\/\//.test(text)) {
    throw new Error('it can be read in more than one way');
  }
  if (windows ? /^(?:[a-z]:[\\/]|[\\/]{2})/i.test(text) : text.startsWith('/')) return text;
  if (!site.baseDir || /^(?:[\\/]|[a-z]:)/i.test(text)) throw new Error('it is relative');
  return `${site.baseDir}/${text}`;
}

function locate(value: string, { site, memo }: Reading): Places {
  const windows = isWindows(value, site) || isWindows(site.baseDir ?? '', site);
  const slashed = (file: string) => (windows ? file.replaceAll('\\', '/') : file);
  const absolute = absolutePath(value, site, windows);
  const written = (windows ? path.win32 : path.posix).resolve(absolute);
  // Merely looking at a network share would send it the user's credentials.
  if (!site.local || written.startsWith('\\\\')) {
    const onDrive = onItsDrive(written);
    const aliases = onDrive ? [onDrive, ...(site.local ? [followLinks(onDrive, memo).file] : [])] : [];
    // A server on Windows takes "/work" for that folder on its current drive.
    if (windows && /^[a-z]:\\./i.test(written)) aliases.push(written.slice(2));
    const file = slashed(written);
    return { written: file, reached: [file], aliases: aliases.map(slashed), ignoresCase: windows };
  }
  const real = followLinks(written, memo);
  const reached = new Set([real.file]);
  if (absolute !== written) reached.add(followLinks(absolute, memo).file);
  if (value !== value.trim())
    reached.add(followLinks(path.resolve(absolutePath(value.trim(), site, windows)), memo).file);
  if (HAS_OTHER_FORMS.test(written)) reached.add(followLinks(written, memo, true).file);
  return {
    written: slashed(written),
    reached: [...reached].map(slashed),
    aliases: [],
    ignoresCase: ignoresCase(real.existing),
  };
}

export function placesOf(value: unknown, reading: Reading): Places | Doubt {
  if (typeof value !== 'string' || value.length > MAX_PATH_LENGTH) return new Doubt(GIVE_A_PATH);
  return remembered(reading, `path:${value}`, () => {
    try {
      spend(reading, 100 + value.length);
      return locate(value, reading);
    } catch (error) {
      return new Doubt(`${messageOf(error)}: ${GIVE_A_PATH}`);
    }
  });
}

export const possibleNames = ({ written, reached, aliases }: Places) => [written, ...reached, ...aliases];

/** A folder named in a rule. A relative one starts at the config file's folder. */
export function ruleFolder(typed: string, configFolder: string): string {
  const text = /^file:/i.test(typed) ? fileURLToPath(typed) : expandHome(typed);
  return WINDOWS_PATH.test(text) || text.startsWith('/') ? text : path.resolve(configFolder, text);
}

/**
 * Whether the path is in the folder (anywhere, with no folder), with a remainder that `accepts` takes.
 * Letter case and Unicode form count as the same wherever they might be.
 */
export function judgePath(
  value: unknown,
  folder: string | undefined,
  reading: Reading,
  accepts: (rest: string, anyCase: boolean) => boolean,
): Outcome {
  const places = placesOf(value, reading);
  const roots = folder === undefined ? undefined : placesOf(folder, reading);
  spend(reading, places instanceof Doubt ? 0 : 5 + places.written.length / 16);
  if (places instanceof Doubt) return places;
  if (roots instanceof Doubt) return new Doubt(`the rule's folder ${folder} cannot be read`);
  const { certain, site } = reading;
  const anyCase = places.ignoresCase || (!certain && !site.local);
  const fold = (text: string) => {
    const formed = anyCase || !certain ? text.normalize() : text;
    return anyCase ? formed.toLowerCase() : formed;
  };
  const bases = roots && (certain ? roots.reached.slice(0, 1) : possibleNames(roots));
  const holds = (place: string) => {
    const file = fold(place);
    if (!bases) return accepts(file.replace(/^\/+/, ''), anyCase);
    return bases.some((root) => {
      const base = fold(root.endsWith('/') ? root : `${root}/`);
      return `${file}/`.startsWith(base) && accepts(file.slice(base.length), anyCase);
    });
  };
  return certain ? places.reached.every(holds) : possibleNames(places).some(holds);
}
