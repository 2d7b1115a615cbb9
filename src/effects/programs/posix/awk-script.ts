import type { NamedFiles } from './sed-script.js';

const TOKEN =
  /(?:[ \t]|\\\n)+|#[^\n]*|"(?:\\.|[^"\\\n])*"|[A-Za-z_]\w*|[\d.]+|\|\||&&|>>|\+\+|--|[-+*/%^=!<>~?:,;$(){}[\]\n]/y;
/** Not every awk lets brackets hide a slash, so none may stand there. */
const REGEX = /\/(?:\\.|\[\^?\]?(?:\[:\w+:\]|\\[^\]\n]|\[(?![:.=])|[^[\]/\\\n])*\]|[^[/\\\n])*\//y;
const BEFORE_REGEX = /^(?:[-+*%^=!<>~?:,;({}[\n]|\|\||&&|print|printf|return|else|do|)$/;
/** After these, one awk sees a division where another may see a regular expression. */
const BEFORE_EITHER = /^(?:[)$]|\/.*|\+\+|--|>>|length|getline|case|exit|in)$/;
/** These run a program, load code, or choose the files to read. */
const UNSAFE_NAME = /^(?:system|ARGV|ARGC|SYMTAB|extension)$/;
const ANY_RISK = /system|getline|ARG[VC]|SYMTAB|extension|ENVIRON|[|>@]/;

/** There are none if it has a pipe, or anything else that is not known. */
function tokensOf(text: string): string[] | undefined {
  const tokens: string[] = [];
  for (let at = 0; at < text.length; ) {
    const last = tokens.at(-1) ?? '';
    // Whichever way the rest is read, it must then be harmless.
    if (text[at] === '/' && BEFORE_EITHER.test(last))
      return ANY_RISK.test(text.slice(at)) ? undefined : tokens;
    const pattern = text[at] === '/' && BEFORE_REGEX.test(last) ? REGEX : TOKEN;
    pattern.lastIndex = at;
    const token = pattern.exec(text)?.[0];
    if (token === undefined) return undefined;
    at += token.length;
    if (!/^[ \t\\#]/.test(token)) tokens.push(token);
  }
  return tokens;
}

function fileAt(tokens: string[], at: number): string | undefined {
  const isAlone = /^[;})\n]?$/.test(tokens[at + 1] ?? '');
  return isAlone ? /^"([^\\]+)"$/.exec(tokens[at] ?? '')?.[1] : undefined;
}

/** There is nothing for a script that runs a command, works out a file's name, or is not read to its end. */
export function readAwkScript(text: string): (NamedFiles & { readsEnvironment: boolean }) | undefined {
  // Some awks join a name across a continued line.
  const tokens = /\w\\\n/.test(text) ? undefined : tokensOf(text);
  if (!tokens || tokens.some((token) => UNSAFE_NAME.test(token))) return undefined;
  const files: NamedFiles = { read: [], write: [] };
  let [depth, isPrinting, isGetting] = [0, false, false];
  for (const [at, token] of tokens.entries()) {
    const endsLine = token === '\n' && depth === 0 && /[\w")\]]$/.test(tokens[at - 1] ?? '');
    if (token === 'print' || token === 'printf') [depth, isPrinting] = [0, true];
    else if (token === 'getline') isGetting = true;
    else if (token === ';' || token === '}' || endsLine) [isPrinting, isGetting] = [false, false];
    else if (token === '(' || token === ')') depth += token === '(' ? 1 : -1;
    const isWrite = isPrinting && depth <= 0 && (token === '>' || token === '>>');
    if (isWrite || (isGetting && token === '<')) {
      const file = fileAt(tokens, at + 1);
      if (file === undefined) return undefined;
      files[isWrite ? 'write' : 'read'].push(file);
    }
  }
  return { ...files, readsEnvironment: tokens.includes('ENVIRON') };
}
