import { isObject, type JsonObject } from '../json/values.js';

export const MASK = '[masked]';

const SECRET_WORDS =
  'password|passwd|pwd|passphrase|secret|token|credential|authorization|cookie|(?:api|access|private|secret|signing|encryption)[_-]?key';
/** The word ends the name, so `maxTokens` and `token_count` are not secrets. */
const SECRET_KEY = new RegExp(
  `(?:${SECRET_WORDS}|secrets|credentials|passwords|cookies|(?:api|access|secret)[_-]?(?:keys|tokens)|^tokens|basic[_-]?auth|(?:^|[_-])(?:auth|pass|pat|dsn))(?:[_-]?(?:value|hash|\\d+))?$`,
  'i',
);

const TOKEN_SHAPES = [
  /gh[pousr]_[A-Za-z0-9]{20,}/,
  /github_pat_\w{20,}/,
  /glpat-[\w-]{16,}/,
  /sk-[\w-]{20,}/,
  /[sr]k_(?:live|test)_\w{16,}/,
  /whsec_[\w+/=]{16,}/,
  /xox[abeprs]-[\w-]{10,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}/,
  /AIza[\w-]{35}/,
  /(?:npm|hf)_[A-Za-z0-9]{30,}/,
  /map[ca]_[\w-]{40,}/,
  /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
];

/** A mask never covers what a shell would run, or it could hide a command from whoever reads the rest. */
const INERT = String.raw`[^\s"'&;|$()<>\x60\\]`;
const NAMED_SECRET = `(?:${SECRET_WORDS})`;

/** Each replaces what follows its first group. Every one starts at a word's edge, to stay linear. */
const PATTERNS = [
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----)(?:(?:\s|\\[nr]){1,20}(?:[A-Za-z\d+/=]{16,}|[A-Za-z\d+/]*=+(?=\s|\\n)|[A-Za-z\d+/]+(?=(?:\s|\\[nr]){1,20}-----END)|(?:Proc-Type|DEK-Info): [\w,-]+))+/g,
  new RegExp(
    `()(?:(?<![\\w-])|(?<=\\\\[nrt]))(?:${TOKEN_SHAPES.map((shape) => shape.source).join('|')})`,
    'g',
  ),
  /(:\/\/[^\s/:@]{0,200}:)(?!\d{1,5}\/)(?:[^\s;|`<>(]{1,200})(?=@)/g,
  /(\bBearer |\bAuthorization: {0,3}Basic )[\w.~+/=-]{8,}/gi,
  new RegExp(`(${NAMED_SECRET}"? {0,3}[:=] {0,3}["'])(?:${INERT}| )+`, 'gi'),
  new RegExp(
    `(${NAMED_SECRET}=|(?:password|(?<!no)passwd|secret|api[_-]?key|-token) {0,3}[:=] {1,3}(?!string\\b))${INERT}+`,
    'gi',
  ),
];
const MAY_HOLD_SECRET = new RegExp(PATTERNS.map((pattern) => pattern.source).join('|'), 'i');

export function isSecretKey(key: string): boolean {
  return SECRET_KEY.test(key);
}

export function maskText(text: string): string {
  if (!MAY_HOLD_SECRET.test(text)) return text;
  return PATTERNS.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text);
}

/** The value with secrets masked, copied where it differs. `text` replaces the treatment of the strings that remain. */
export function maskSecrets<T>(value: T, text: (value: string) => string = maskText): T {
  const walk = (item: unknown): unknown => {
    if (typeof item === 'string') return text(item);
    if (Array.isArray(item)) {
      const isPair =
        item.length === 2 && typeof item[0] === 'string' && /^[\w-]+$/.test(item[0]) && isSecretKey(item[0]);
      return isPair ? [item[0], MASK] : item.map(walk);
    }
    if (!isObject(item)) return item;
    // Headers and variables often come as a list of { name, value }.
    const label = item.name ?? item.key ?? item.Name ?? item.Key;
    const labelled = typeof label === 'string' && isSecretKey(label);
    let copy: JsonObject | undefined;
    for (const key of Object.keys(item)) {
      const child = item[key];
      const secret = isSecretKey(key) || (labelled && /^value$/i.test(key));
      const masked = secret && child !== null && typeof child !== 'boolean' ? MASK : walk(child);
      const name = key.length > 20 ? maskText(key) : key;
      if (masked === child && name === key) continue;
      copy ??= { ...item };
      if (name !== key) delete copy[key];
      copy[name] = masked;
    }
    return copy ?? item;
  };
  return walk(value) as T;
}

/** Masks these exact values too: a server may print its own credentials in a shape that no pattern knows. */
export function maskerFor(secrets: string[]): (text: string) => string {
  const known = secrets.filter((secret) => secret.length >= 6);
  return (text) => maskText(known.reduce((masked, secret) => masked.replaceAll(secret, MASK), text));
}
