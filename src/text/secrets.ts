import { isObject, mapValues } from '../json/values.js';

export const MASK = '[masked]';

const SECRET_WORDS =
  'password|passwd|pwd|passphrase|secret|token|credential|authorization|cookie|(?:api|access|private|secret|signing|encryption)[_-]?key';
/** The word ends the name, so `maxTokens` and `token_count` are not secrets. */
const SECRET_KEY = new RegExp(
  `(?:${SECRET_WORDS}|secrets|credentials|passwords|cookies|(?:^|[_-])(?:auth|pass|pat|dsn))(?:[_-]?(?:value|hash|\\d+))?$`,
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

/** Each replaces what follows its first group. Every one starts at a word's edge, to stay linear. */
const PATTERNS = [
  /()-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|$)/g,
  new RegExp(`()(?<![\\w-])(?:${TOKEN_SHAPES.map((shape) => shape.source).join('|')})`, 'g'),
  /(:\/\/[^\s/:@]{0,200}:)[^\s/]{1,500}(?=@)/g,
  /(\bBearer |\bAuthorization: {0,3}Basic )[\w.~+/=-]{8,}/gi,
  new RegExp(`((?:${SECRET_WORDS})(?:=["']?|" {0,3}: {0,3}"))[^\\s"'&]+`, 'gi'),
];
const MAY_HOLD_SECRET = new RegExp(PATTERNS.map((pattern) => pattern.source).join('|'), 'i');

export function isSecretKey(key: string): boolean {
  return SECRET_KEY.test(key);
}

export function maskText(text: string): string {
  if (!MAY_HOLD_SECRET.test(text)) return text;
  return PATTERNS.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text);
}

/** A copy with secrets masked. `text` replaces the treatment of the strings that remain. */
export function maskSecrets<T>(value: T, text: (value: string) => string = maskText): T {
  const walk = (item: unknown): unknown => {
    if (typeof item === 'string') return text(item);
    if (Array.isArray(item)) return item.map(walk);
    if (!isObject(item)) return item;
    // Headers and variables often come as a list of { name, value }.
    const label = item.name ?? item.key;
    const labelled = typeof label === 'string' && isSecretKey(label);
    return mapValues(item, (child, key) => {
      const secret = isSecretKey(key) || (labelled && key === 'value');
      return secret && child !== null && typeof child !== 'boolean' ? MASK : walk(child);
    });
  };
  return walk(value) as T;
}

/** Masks these exact values too: a server may print its own credentials in a shape that no pattern knows. */
export function maskerFor(secrets: string[]): (text: string) => string {
  const known = secrets.filter((secret) => secret.length >= 6);
  return (text) => maskText(known.reduce((masked, secret) => masked.replaceAll(secret, MASK), text));
}
