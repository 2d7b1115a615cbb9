import { spend } from '../../call/budget.js';
import { type Condition, Doubt } from '../../call/condition.js';

const NOT_A_URL = new Doubt('give it as a plain absolute URL, with no spaces or backslashes');

/** One spelling for each host, also under schemes whose hosts the URL parser leaves as typed. */
function hostOf(url: URL): string | undefined {
  const name = URL.parse(`http://${url.hostname}`)?.hostname.replace(/\.+$/, '');
  const mapped = /^\[::ffff:(\w{1,4}):(\w{1,4})\]$/.exec(name ?? '');
  if (!mapped) return name;
  return new URL(`http://0x${mapped[1]}${mapped[2]?.padStart(4, '0')}`).hostname;
}

/** Under these, the host of the URL is the only one that it names. */
const NAMES_ONE_HOST = /^(?:https?|wss?|ftps?):/i;
/** Database drivers and others also take hosts from a list, a query, a parameter or DNS. This form has none. */
const BARE_URL =
  /^[a-z\d+]+(?<!\+srv):\/\/(?:\w[^@/?#,;\s]*@)?(?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?(?:\/[^?#;,=%]*)?(?:\?sslmode=[\w-]+)?$/i;
const MAY_NAME_MORE = new Doubt('its scheme can name further hosts, so give it with one host and no options');

export function hostIn(value: unknown): string | undefined {
  // Parsers disagree on where the host is when these come before the path.
  if (typeof value !== 'string' || !/^[a-z][a-z\d+.-]*:\/\/[^/?#\\\s\p{Cc}]+(?:[/?#]|$)/iu.test(value)) {
    return undefined;
  }
  const url = URL.parse(value);
  // These look as if they had a host, but act where they are opened.
  return url && !/^(?:javascript|vbscript|data|file):$/.test(url.protocol) ? hostOf(url) : undefined;
}

function compile(pattern: string): (name: string) => boolean {
  const subdomains = pattern.startsWith('*.');
  const typed = subdomains ? pattern.slice(2) : pattern;
  const name = /^(?:[^/:*@?#]+|\[[\da-f:.]+\])$/i.test(typed) && hostIn(`http://${typed}`);
  if (!name) throw new Error(`"${pattern}" is not a host such as example.com or *.example.com`);
  return subdomains ? (other) => other.endsWith(`.${name}`) : (other) => other === name;
}

export function host(patterns: string[]): Condition {
  const tests = patterns.map(compile);
  return {
    test(item, reading) {
      if (typeof item !== 'string') return NOT_A_URL;
      spend(reading, 20 + item.length / 4);
      const name = hostIn(item);
      if (!name) return NOT_A_URL;
      const named = tests.some((test) => test(name));
      if (NAMES_ONE_HOST.test(item) || BARE_URL.test(item)) return named;
      return named === reading.certain ? MAY_NAME_MORE : named;
    },
  };
}
