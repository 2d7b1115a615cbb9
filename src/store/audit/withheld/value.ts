import { isObject, type JsonObject, stringify } from '../../../base/json/values.js';
import { singleQuoted } from '../../../effects/shell/arg.js';
import { keptOfLine, type LineFacts } from './line.js';
import { WITHHELD } from './mark.js';
import { keptOfPatch } from './patch.js';
import { HOLDS_TEXT, NAMES_FILE, SAYS_WHERE } from './roles.js';

export interface Facts extends LineFacts {
  /** The arguments that hold a shell line. */
  lines: string[];
  /** The numbers of a described tool are settings, such as a count of lines. */
  isDescribed: boolean;
}

function lineIn(value: unknown): string | undefined {
  if (Array.isArray(value))
    return value.every((word) => typeof word === 'string') ? value.map(singleQuoted).join(' ') : undefined;
  return typeof value === 'string' && !/^\s*\*\*\* |^(?:---|diff) /.test(value) ? value : undefined;
}

function keptOfObject(value: JsonObject, key: string, facts: Facts): unknown {
  const text = stringify(value);
  const names = Object.keys(value);
  if (HOLDS_TEXT.test(key)) return facts.touched.markFor(text);
  if (facts.touched.secretsIn(text).length > 0 || names.some((name) => facts.lines.includes(name)))
    return Object.fromEntries(names.map((name) => [name, keptOfValue(value[name], name, facts)]));
  // An entry for another file is no secret. In any other object the keys may be text too.
  return names.some((name) => NAMES_FILE.test(name)) ? value : WITHHELD;
}

/** An argument of a call that carries a secret file's text, without what may be that text. */
export function keptOfValue(value: unknown, key: string, facts: Facts): unknown {
  const { touched, lines, isDescribed } = facts;
  const line = lines.includes(key) ? lineIn(value) : undefined;
  if (line !== undefined) {
    const kept = keptOfLine(line, facts);
    return kept === line ? value : kept;
  }
  if (Array.isArray(value)) return value.map((item) => keptOfValue(item, key, facts));
  if (isObject(value)) return keptOfObject(value, key, facts);
  if (value === null || typeof value === 'boolean' || value === '') return value;
  if (typeof value !== 'string') return isDescribed ? value : WITHHELD;
  const saysWhere = SAYS_WHERE.test(key) && value.length < 1024 && !/\n|^[^?]*=/.test(value);
  if (saysWhere || (!HOLDS_TEXT.test(key) && !/[$*?]/.test(value) && touched.isPlace(value))) return value;
  return keptOfPatch(value, (file) => touched.isSecret(file)) ?? touched.markFor(value);
}
