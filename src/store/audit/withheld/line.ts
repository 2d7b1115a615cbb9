import type { Effect } from '../../../call/effect.js';
import { WITHHELD } from './mark.js';
import { keptOfPatch } from './patch.js';
import { type Token, tokensOf, unquoted } from './tokens.js';
import type { Touched } from './touched.js';

export interface LineFacts {
  effects: Effect[];
  /** The commands, as written, that touch a secret file. One that is not known may be any. */
  carriers: (string | undefined)[];
  touched: Touched;
  /** What one command does, for a part of the line that its effects leave out. */
  describe(command: string): Effect[];
  isPowerShell: boolean;
}

/** One command, with the joint that ends it and its here-documents. */
interface Command {
  tokens: Token[];
  source: string;
  feedsNext: boolean;
}

const MAX_DEPTH = 8;
const BEFORE_PROGRAM = /^(?:if|then|elif|else|while|until|do|time|!|\{)$/;
const ASSIGNS = /^[A-Za-z_]\w*\+?=/;
const PROGRAM = /^[\w./~$\\:[\]}-]{1,200}$/;
const PRINTS = /^(?:echo|printf|write-output)$/i;
const OPTION =
  /^(?:--?|\{\}|\+|\\;|-[A-Za-z]{1,4}|-[A-Za-z]?\d{1,2}|--[a-z][a-z-]{1,30}|-[A-Z][a-z]+(?:[A-Z][a-z]+)?|-i\.bak)$/;
const SHELL = /(?:^|\/)(?:ba|da|z|k)?sh$|^eval$/;

function commandsIn(tokens: Token[]): Command[] {
  const groups: Token[][] = [[]];
  const owners = new Map<Token | undefined, Token[]>();
  for (const [at, token] of tokens.entries()) {
    const group = owners.get(token.opener) ?? groups.at(-1) ?? [];
    // `a=(b c)` and `f(a)` go on with the same command.
    const isGlued = token.text === '(' && tokens[at - 1]?.kind === 'word';
    group.push(token);
    if (token.kind === 'redirect') owners.set(token, group);
    const isContinued =
      token.text === '\n' && group.every(({ kind }) => kind === 'blank' || kind === 'joint');
    if (token.kind === 'joint' && !isGlued && !isContinued) groups.push([]);
  }
  return groups.map((group) => {
    const start = group.findIndex(
      ({ kind, text }) => kind === 'redirect' || (kind === 'word' && !BEFORE_PROGRAM.test(text)),
    );
    const end = group.findLastIndex(({ kind }) => kind === 'word' || kind === 'redirect');
    const source = group.slice(start, end + 1).map(({ text }) => text);
    const joint = group.findLast(({ kind }) => kind === 'joint')?.text ?? '';
    return { tokens: group, source: source.join(''), feedsNext: /^\|&?$/.test(joint) };
  });
}

/** Whether a command takes text to a secret file, or to a file that another command reads. */
function passesTextOn(source: string, own: Effect[], { effects, carriers, touched }: LineFacts): boolean {
  const isReadLater = ({ kind, target, written }: Effect) =>
    kind === 'write' &&
    !written?.endsWith('/.') &&
    effects.some((other) => other.kind === 'read' && other.target === target && other.source !== source);
  const namesUnseen = touched.secretsIn(source).length > 0 && !own.some(({ isSecret }) => isSecret);
  return carriers.includes(source) || namesUnseen || own.some(isReadLater);
}

/** The commands whose words may end up in a secret file. One with no effect may set a variable, or print to an open file. */
function feedersAmong(commands: Command[], facts: LineFacts): Command[] {
  let isFeeding = false;
  return commands.toReversed().filter(({ source, feedsNext }) => {
    const own = facts.effects.filter((effect) => effect.source === source);
    isFeeding = (feedsNext && isFeeding) || passesTextOn(source, own, facts);
    return isFeeding || (own.length === 0 && !feedsNext) || /^\w+=|^export\b/.test(source);
  });
}

/** A command's programs, options and targets, by the token. */
function outlineOf({ tokens, source }: Command, facts: LineFacts, depth: number): [Token, string][] {
  const { touched, effects, describe } = facts;
  if (!effects.some((effect) => effect.source === source)) touched.add(describe(source));
  const inner = (line: string) => (depth < MAX_DEPTH ? keptOfLine(line, facts, depth + 1) : WITHHELD);
  const hidden = ({ text, runs }: Token) =>
    runs.length > 0 ? WITHHELD + runs.map((line) => `$(${inner(line)})`).join('') : touched.markFor(text);
  let program: string | undefined;
  let redirect = '';
  let runsLines = false;

  function ofWord(token: Token): string {
    const { text } = token;
    const word = unquoted(text);
    if (redirect)
      return redirect === '<<<' && runsLines
        ? `'${inner(word)}'`
        : redirect === '<<<' || token.runs.length > 0
          ? hidden(token)
          : text;
    // In single quotes a dollar sign names no variable.
    const isPlace = (value: string) => !(text.includes("'") && value.includes('$')) && touched.isPlace(value);
    const isFirst = program === undefined;
    if (isFirst && BEFORE_PROGRAM.test(text)) return text;
    const name = (isFirst ? ASSIGNS : /^--[a-z][a-z-]+=|^[io]f=/).exec(text)?.[0];
    if (program && PRINTS.test(program))
      return /^-[neE]+$|^"?\$\{?\w+\}?"?$/.test(text) ? text : hidden(token);
    if (name) return isPlace(word.slice(name.length)) ? text : name + hidden(token);
    const isProgram =
      (isFirst && PROGRAM.test(text)) || touched.isProgram(word) || PRINTS.test(word) || SHELL.test(word);
    if (isFirst || (isProgram && PRINTS.test(word))) program = word;
    if (token.runs.length > 0) return hidden(token);
    runsLines ||= SHELL.test(word);
    if (isProgram || OPTION.test(word) || isPlace(word)) return text;
    return runsLines && /[\s>]/.test(word) ? `'${inner(word)}'` : hidden(token);
  }

  function ofDocument(token: Token): string {
    if (runsLines) return inner(token.text);
    return keptOfPatch(token.text, (file) => touched.isSecret(file)) ?? `${hidden(token)}\n`;
  }

  return tokens.map((token) => {
    const { kind, text } = token;
    const kept =
      kind === 'word'
        ? ofWord(token)
        : kind === 'document'
          ? ofDocument(token)
          : kind === 'comment'
            ? `# ${WITHHELD}`
            : text;
    if (text === '(' && source) program ??= text;
    if (kind !== 'blank') redirect = kind === 'redirect' && !/&[\d-]$/.test(text) ? text : '';
    return [token, kept];
  });
}

/** A shell line without the text that may reach a secret file. Its programs and their targets stay. */
export function keptOfLine(line: string, facts: LineFacts, depth = 0): string {
  const tokens = tokensOf(line, facts.isPowerShell);
  const commands = commandsIn(tokens);
  // Where a group, a nested line or code touches the file, any command may feed it.
  const isClear =
    depth === 0 &&
    !tokens.some(
      ({ kind, text }) => (kind === 'joint' && text.endsWith('(')) || /^(?:\{|do|then)$/.test(text),
    ) &&
    facts.carriers.every((carrier) => commands.some(({ source }) => source === carrier));
  const feeders = isClear ? feedersAmong(commands, facts) : commands;
  const kept = new Map(feeders.flatMap((command) => outlineOf(command, facts, depth)));
  return tokens.map((token) => kept.get(token) ?? token.text).join('');
}
