// A password may hold a shell's operators. What follows one is more of the password, or a command that no mask may hide.

/** How a text is read. A shell may run a `line`. As far as is known, nothing runs `data`, such as a file's text. */
export type Reading = 'line' | 'data';

/** An operator, or a quote within a word, and the word after it. */
const NEXT = /([;&|<>`]+|\$[({]|["'](?=\w))((?:[^\s;&|<>`"'$\\]|\$(?![({])|\\(?![\snrt"'\\]))*)/y;
const CLOSERS: Record<string, string> = { '`': '`', '(': ')', '{': '}' };

/** These do harm with no arguments, or run what they are fed. */
const RUNS_ALONE =
  /^(?:reboot|halt|poweroff|shutdown|logout|exit|(?:ba|da|z|k|c|fi|pw)?sh|powershell|cmd|iex|python[\d.]*|node|perl|ruby|php|make|su|env|printenv|set|id|ls|rm|whoami)$/i;
const PATH_OR_EXPANSION = /^(?:[.~/]|\$[A-Z_]+$|\{[^,]*,.*\}|\(.*\)$)|\$IFS/;
const TAKES_ARGUMENTS = /^[({]?(?:(?=\d*[a-z\\])[a-z\d_.+/\\-]+|[A-Za-z-]+)$/;

/** `deploy`, `Remove-Item`, `python3`, `out.txt` and `dep*`. A generated password mixes cases and digits. */
const isName = (word: string) =>
  /^[a-z*?_].{2}/i.test(word) &&
  word.split(/[_.+-]/).every((part) => /^(?:[A-Z]?[a-z*?]*|[A-Z]+)\d{0,3}$/.test(part));

function mayRun(word: string, after: string, reading: Reading): boolean {
  if (RUNS_ALONE.test(word) || PATH_OR_EXPANSION.test(word)) return true;
  if (/^[ \t]+[^\s#]/.test(after) && TAKES_ARGUMENTS.test(word)) return true;
  return reading === 'line' && (/[/\\]|^[($]/.test(word) || isName(word.replace(/\$.*/, '')));
}

interface Setting {
  reading: Reading;
  /** The quote that is open around the value, if one is. */
  quote: string;
  /** It is a variable's whole value, and not one field of a query or a connection string. */
  isWhole: boolean;
}

/** How much of the text after a bare value belongs to it. */
export function tailLength(rest: string, { reading, quote, isWhole }: Setting): number {
  let length = 0;
  for (;;) {
    NEXT.lastIndex = length;
    const [part, operator = '', word = ''] = NEXT.exec(rest) ?? [];
    if (!part || operator === quote) return length;
    const after = rest.slice(length + part.length);
    const opening = /[`({]/.exec(operator);
    if (opening && rest.includes(CLOSERS[opening[0]] ?? '', length + opening.index + 1)) return length;
    const isLast = /^(?:\r?\n|$)/.test(after) || (quote !== '' && after.startsWith(quote));
    const belongs = word
      ? !mayRun(word, after, reading) && (isWhole || !/^[\w.%[\]-]+=(?:[^=]|$)/.test(word))
      : isWhole && isLast;
    if (!belongs) return length;
    length += part.length;
  }
}
