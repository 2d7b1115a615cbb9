const MAX_LENGTH = 2048;
const ADDRESS = /^[\w.+=&'-]+@[a-z\d](?:[a-z\d-]*\.)+[a-z\d-]+$/i;
/** A name with none of the marks by which some mailer would find another address in it. */
const DISPLAYED = /^(?:[^<>@"\\(),;:]*|"[^<>@"\\]*")\s*<([^<>]+)>$/;
const HOST = String.raw`(?<![\p{L}\d@-]|[\p{L}\d-]\.)(?:[\p{L}\d-]{1,63}\.){1,126}`;
const COMMON_ENDINGS =
  'com|org|net|io|co|dev|app|ai|info|biz|xyz|me|ly|site|online|top|link|ru|cn|de|uk|example|test';
const REST = String.raw`[^\s<>"'\x60]{0,${MAX_LENGTH}}`;
/** What a mail or chat program would make a link of, or load as an image. */
const LINK = new RegExp(
  [
    // A quotation mark ends a link in prose, but to a browser all before an `@` is a user's name.
    String.raw`(?<![a-z])https?:\/\/[^\s/?#<>@]*@${REST}`,
    String.raw`(?<![a-z])(?:https?|ftps?|wss?|mailto):(?=[^\s])${REST}`,
    String.raw`(?<![a-z])[a-z][a-z\d+]{0,15}:\/\/${REST}`,
    String.raw`(?<=(?:href|src|action|srcset)\s{0,9}=\s{0,9}["']?|\]\(|\burl\(["']?)(?=[^\s"'#)]{0,30}(?:\/\/|\\\\|&#|&colon))${REST}`,
    String.raw`(?<=\]:\s{0,9}<?)\/\/${REST}`,
    String.raw`(?<![\p{L}\d.])www\.${REST}`,
    String.raw`${HOST}(?:\p{L}{2,24}(?::\d{1,5})?[/?]${REST}|(?:${COMMON_ENDINGS})(?![\p{L}\d@-]|\.\p{L}))`,
    String.raw`(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?::\d{1,5})?[/?]${REST}`,
  ].join('|'),
  'giu',
);

/** One spelling for a web address, which is known as a whole. Its fragment counts, as the page can read it. */
function webAddress(text: string): string | undefined {
  // Parsers disagree on where the host is when these are in it.
  if (!/^(?:https?:\/\/|(?!https?:))[^/?#\\\s@]+(?:[/?#][^\s\\]*)?$/i.test(text)) return undefined;
  const url = URL.parse(/^https?:\/\//i.test(text) ? text : `https://${text}`);
  return url ? `${url.host}${url.pathname.replace(/^\/$/, '')}${url.search}${url.hash}` : undefined;
}

function oneDestination(text: string): string | undefined {
  if (/^https?:/i.test(text) || /^[^\s/@:]+\.\p{L}{2,}(?::\d+)?(?:[/?#]|$)/u.test(text))
    return webAddress(text);
  if (text.lastIndexOf('@') <= 0) return text;
  const address = DISPLAYED.exec(text)?.[1] ?? text;
  // Only ASCII is folded, so that a look-alike letter stays another letter.
  if (ADDRESS.test(address)) return address.toLowerCase();
  return /^[\w.-]+@[\w.-]+:[\w./-]+$/.test(text) ? text : undefined;
}

/** The destinations in one value, as the receiving service would read it. There are none if that is not certain. */
export function destinationsIn(value: string): string[] | undefined {
  const text = value.replace(/^ +| +$/g, '');
  if (text === '' || text.length > MAX_LENGTH || /\p{C}/u.test(text)) return undefined;
  const isList = text.includes('@') && !/^https?:/i.test(text);
  const parts = isList ? (text.match(/(?:"[^"]*"|[^,;"])+|"/g) ?? []) : [text];
  const found = parts
    .map((part) => part.replace(/^ +| +$/g, ''))
    .filter(Boolean)
    .map(oneDestination);
  return found.length > 0 && found.every((one) => one !== undefined) ? found : undefined;
}

/** Drops the punctuation of the sentence around a link. */
function trimmed(link: string): string {
  const text = link.replace(/[.,;:!?*\]}]+$/, '');
  return text.includes('(') ? text : text.replace(/\)[).,;:!?*\]]*$/, '');
}

export function linksIn(text: string): string[] {
  const plain = text
    .normalize('NFKC')
    .replaceAll('。', '.')
    .replace(/\p{Cf}/gu, '');
  return [...new Set([...plain.matchAll(LINK)].map(([link]) => trimmed(link).replace(/^mailto:/i, '')))];
}

export const hostOf = (destination: string) => /^[^\s@/?#]+\.[^\s@/?#]+(?=[/?#])/.exec(destination)?.[0];

const wordsIn = (text: string) =>
  text
    .split(/\s+/)
    .map((word) =>
      word
        .slice(0, MAX_LENGTH)
        .replace(/^["'`\u2018\u201c(<[*]{1,9}|["'`\u2019\u201d)>\].,;:!?*]{1,9}$/g, ''),
    );

/** The links, addresses and account numbers that a text mentions. */
export function mentionsIn(text: string): string[] {
  const words = wordsIn(text.replace(/["'<>,;()]/g, ' ')).filter((word) =>
    /.@.|^(?=.*\d)[\w-]{8,64}$/.test(word),
  );
  return [...linksIn(text), ...words].flatMap((one) => destinationsIn(one) ?? []);
}

/** All that a person may have meant as a destination: also a name or a channel, of up to four words. */
export function typedIn(text: string): string[] {
  const words = wordsIn(text);
  const phrases = words.flatMap((_, at) =>
    [1, 2, 3, 4].map((length) => words.slice(at, at + length).join(' ')),
  );
  const names = phrases.flatMap((phrase) => [phrase, phrase.replace(/^[#@]|['\u2019]s$/g, '')]);
  return [...mentionsIn(text), ...names.flatMap((name) => destinationsIn(name) ?? [])];
}
