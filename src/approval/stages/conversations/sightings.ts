import { destinationsIn, mentionsIn } from './destinations.js';

const ESCAPE = /\\{1,8}(?:u([\da-f]{4})|(\/)|[nrtbf])|&#(x[\da-f]{1,6}|\d{1,7});|%(40)/gi;
const ADDRESS = /@(?<=([\w.+=&'-]{1,128})@)((?:[a-z\d-]{1,63}\.){1,20}(?:xn--)?[a-z\d]{1,63})/gi;
/** These may be part of an address, or only lead up to it, as in `to=` or `_emphasis_`. */
const LEAD_IN = /[=&']|[.-]{2,}|^[_.+-]+/g;
const ACCOUNT = /(?<![\w/@-])(?=[\w-]{0,63}\d)[a-z\d][\w-]{7,63}(?![\w/@-])/gi;

function unescaped(_: string, unit?: string, slash?: string, entity?: string, percent?: string): string {
  const code = entity ? Number(`0${entity}`) : Number(`0x${unit ?? percent}`);
  return slash ?? (code < 128 ? String.fromCharCode(code) : ' ');
}

/** With escapes undone, and a blank for a table's bars and for scripts that put none between their words. */
const spacedOut = (text: string) =>
  text
    .replace(ESCAPE, unescaped)
    .replaceAll('&amp;', '&')
    .replace(/&(?:lt|gt|quot|nbsp);|[|\\]|[^\0-~]+/g, ' ');

function addressesIn(text: string): string[] {
  return [...text.matchAll(ADDRESS)].flatMap(([, name = '', domain]) => {
    const starts = [...name.matchAll(LEAD_IN)].slice(-4).map((lead) => lead.index + lead[0].length);
    return [0, ...starts].map((start) => `${name.slice(start)}@${domain}`);
  });
}

/**
 * Every destination that a model might take from a text, whatever surrounds it. Some are guesses, so they serve
 * to warn and never to make a destination known.
 */
export function sightingsIn(text: string): string[] {
  const spaced = spacedOut(text);
  const guesses = [...addressesIn(spaced), ...(spaced.match(ACCOUNT) ?? [])];
  return [
    ...[...new Set([text, spaced])].flatMap(mentionsIn),
    ...guesses.flatMap((guess) => destinationsIn(guess) ?? []),
  ];
}
