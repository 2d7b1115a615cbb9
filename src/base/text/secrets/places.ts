import { coverable, type Source, type Span, valueAt } from './values.js';

const BREAK = String.raw`(?:\s|\\{1,4}[nr]){1,40}`;

/** Each matches up to a secret that is then read as a value, or has the secret as its group. */
const PLACES = [
  new RegExp(
    String.raw`-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----((?:${BREAK}(?:[A-Za-z\d+/=]{16,}|[A-Za-z\d+/]*=+[A-Za-z\d+/]{0,4}(?=\s|\\)|[A-Za-z\d+/]+(?=${BREAK}-----END)|(?:Proc-Type|DEK-Info): [\w,-]+))+)`,
    'dg',
  ),
  /\bBearer ([\w.~+/=-]{8,})/dgi,
  /\bIDENTIFIED (?:WITH \w{1,40} )?BY (?=["'])|\bConvertTo-SecureString (?:-String )?(?=["'])/dgi,
  /\b(?:echo|printf) (?:-n )?["']?([^\s"'`;&|<>$]{1,200})["']? ?\| ?(?:sudo -S|[^\n|;&]{1,100}--(?:password-stdin|with-token))/dg,
  // In a URL: a token in the user's place, a signature, and the path of a chat's webhook.
  /:\/\/([\w-]{20,200})(?::x-oauth-basic|:)?@/dg,
  /[?&](?:key|sig|signature|jwt|x-(?:amz|goog)-signature)=([\w%.~+/=-]{8,})/dgi,
  /(?:\/api\/webhooks\/\d{1,30}\/|api\.telegram\.org\/bot\d{1,20}:|hooks\.slack\.com\/services\/)([\w/-]{20,})/dg,
];

/** Up to the last `@` before the host, since people leave the password's own unescaped. A port is no password. */
const URL_PASSWORD =
  /:\/\/[^\s/:"']{0,200}:(?!\d{1,5}[/?#"'])([^\s"]{1,200}?)@(?=[^\s@/"',]{0,260}(?:[\s/"',]|$))/dg;
const MAY_HOLD_ONE = new RegExp([...PLACES, URL_PASSWORD].map(({ source }) => source).join('|'), 'i');

/** Secrets that are known by where they stand: in a URL, a key block or a statement. */
export function placedSecrets(source: Source): Span[] {
  const { text } = source;
  if (!MAY_HOLD_ONE.test(text)) return [];
  const spans = PLACES.flatMap((place) =>
    [...text.matchAll(place)].map(
      (match) => match.indices?.[1] ?? valueAt(source, match.index + match[0].length),
    ),
  );
  for (const { 1: password = '', indices } of text.matchAll(URL_PASSWORD)) {
    const [start = 0] = indices?.[1] ?? [];
    spans.push([start, start + coverable(password, true)]);
  }
  return spans;
}
