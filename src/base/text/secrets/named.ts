import { isSecretKey, NAME_END } from './names.js';
import { coverable, openingQuote, type Source, type Span, valueAt } from './values.js';

const QUOTE = String.raw`\\{0,7}["']`;
const sticky = (pattern: string) => new RegExp(pattern, 'iy');

/** `=`, `:`, `:=` or `=>`, past the end of a quoted name or a subscript, and past a type. */
const ASSIGNS = sticky(
  String.raw`(?:${QUOTE}\]?)?(?:: ?(?:str|string)(?= ?=))?[ \t]{0,40}(?::=|=>|=(?![=~])|:(?![:?+]|//|-\}))[ \t]{0,40}(?:\n[ \t]{1,40}(?=["']))?`,
);
/** `"--token", "X"`, `setPassword("X")` and SQL's `PASSWORD 'X'`. */
const QUOTED_NEXT = sticky(String.raw`(?:${QUOTE},\s{0,40}|\(| )(?=${QUOTE})`);
/** `name: TOKEN`, then `value: X`. */
const VALUE_FIELD = sticky(
  String.raw`(?:${QUOTE})?,?(?:\s|\\n){0,40}(?:${QUOTE})?value(?:${QUOTE})? ?[:=] ?`,
);
const SPACE = sticky(String.raw`(?:[ \t]|\\\n){1,40}(?![\s-])`);
const BLOCK = /[|>][+-]?\r?\n[ \t]+/y;
const REST_OF_LINE = /[^\n"'\\#]{0,200}[^\s"'\\#](?= +#|\s*$|\r?\n)/y;
const COOKIES = /[\w.-]+=[^\s"'`;&|<>\\$]*(?:; ?[\w.-]+=[^\s"'`;&|<>\\$]*)*/y;
const SCHEME = /(?:bearer|basic|token|digest|bot|apikey|negotiate|ntlm) +/iy;

/** What stands before a name that takes its value after a space. */
const SETTER = /(?:\b(?:set|setx|setenv|ENV|config)(?: --?\w+)? (?:\S*[:/])?|\blogin \S+\s+)$/;
/** Source code names types, calls and fields where a file of settings has the secret. */
const CODE = sticky(
  [
    String.raw`(?:string|str|number|int|bool|boolean|true|false|null|nil|none|undefined|any|unknown|await|new)(?![^\s,;)}\]])`,
    String.raw`[a-z_.]{1,80}[([](?:["']|[\w., ]{0,80}[)\]](?![^\s,;).]))`,
    String.raw`(?:self|this|process|os|env|config|cfg|settings|args|opts|options|req)?\.[a-z_.]{1,80}(?![^\s,;)}])`,
    String.raw`[[{(](?:[\s"'\]})]|$)`,
  ].join('|'),
);

function assignedValue(source: Source, name: string, start: number, sign: string): Span | undefined {
  let index = start + name.length + sign.length;
  if (openingQuote(source, index)) return valueAt(source, index);
  const spaced = /\s$/.test(sign);
  const colon = /:\s*$/.test(sign);
  // `PWD=/home`, a test runner's `PASS: name`, a commit's `auth: subject`, and `TOKEN= command`.
  if (/^pwd$/i.test(name) && source.text[index] === '/') return undefined;
  if ((colon && /^(?:PASS|[Aa]uth|pat)$/.test(name)) || (spaced && sign.startsWith('='))) return undefined;
  if (/cookie$/i.test(name)) {
    const cookies = source.read(COOKIES, index);
    if (cookies) return [index, index + cookies.length];
  }
  index += (source.read(SCHEME, index) ?? (colon ? source.read(BLOCK, index) : undefined))?.length ?? 0;
  if (source.read(CODE, index)) return undefined;
  const isYaml = colon && spaced && /(?:^|\n)[ \t-]*$/.test(source.before(start, 80));
  return valueAt(source, index, isYaml && source.read(REST_OF_LINE, index) ? REST_OF_LINE : undefined);
}

function valueOfName(source: Source, name: string, start: number): Span | undefined {
  const end = start + name.length;
  const sign = source.read(ASSIGNS, end);
  if (sign) return assignedValue(source, name, start, sign);
  // With no sign after it, this is the ordinary word.
  if (name === 'pass') return undefined;
  const lead = source.before(start, 80);
  const element = /<(?:\w+:)?$/.test(lead) && source.read(/>[^<\n]+(?=<\/)/y, end);
  if (element) return [end + 1, end + 1 + coverable(element.slice(1), false)];
  const gap =
    source.read(VALUE_FIELD, end) ??
    source.read(QUOTED_NEXT, end) ??
    (name.startsWith('-') || SETTER.test(lead) ? source.read(SPACE, end) : undefined);
  if (gap === undefined || /^["'\\]+,\s*\\*["']-/.test(source.text.slice(end, end + 50))) return undefined;
  if (gap === '(' && !/^(?:.*\.)?(?:set|with)|^\./i.test(name)) return undefined;
  return valueAt(source, end + gap.length);
}

/** The values that follow a secret's name: in assignments, flags, headers, JSON, YAML, XML and code. */
export function namedSecrets(source: Source): Span[] {
  const spans: Span[] = [];
  let covered = 0;
  NAME_END.lastIndex = 0;
  for (let match = NAME_END.exec(source.text); match; match = NAME_END.exec(source.text)) {
    if (match.index < covered) continue;
    let start = match.index;
    while (match.index - start < 64 && /[\w.-]/.test(source.text.charAt(start - 1))) start--;
    // The `n` of an escaped new line is no part of the name.
    if (source.text[start - 1] === '\\' && start < match.index) start++;
    const name = source.text.slice(start, NAME_END.lastIndex);
    const span = isSecretKey(name) && valueOfName(source, name, start);
    if (!span) continue;
    spans.push(span);
    covered = span[1];
  }
  return spans;
}
