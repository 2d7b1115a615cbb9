import { parseWith, type Scanner } from './scanner.js';
import {
  type Joint,
  type ParsedLine,
  type Redirect,
  type Script,
  type SimpleCommand,
  text,
  UNKNOWN_PART,
  type Word,
} from './syntax.js';

/** A plain subset of a Windows shell: programs with literal words, joined by operators. */
interface Subset {
  program: RegExp;
  keywords: string[];
  quoted: RegExp;
  joint: RegExp;
  end: RegExp;
  discard: RegExp;
}

const WORD_END = /[ \t\n;&|]|$/y;
const BLANKS = /[ \t]+/y;
const BARE = /(?:[\w./\\:=+*?~%-]|[^\P{L}\p{ASCII}]|(?<=\w)[@,](?=\w))+/uy;
/** A batch file such as npm.cmd has cmd read its arguments again, so quotes may not hold cmd's operators. */
const SAFE_IN_QUOTES = String.raw`[\w ./:=+*?~%@#,;()[\]{}\\-]|[^\P{L}\p{ASCII}]`;
const DOUBLE_QUOTED = String.raw`"(?:${SAFE_IN_QUOTES}|')*(?<!\\)"`;

const POWERSHELL: Subset = {
  program: /(?:(?:[a-z]:|\.{1,2})?(?:[\\/][\w.-]+)*[\\/])?[a-z_][\w-]*(?:\.\w+)*/iy,
  keywords:
    `begin break catch class clean configuration continue data define do dynamicparam else elseif end enum
    exit filter finally for foreach from function hidden if in inlinescript param parallel process return sequence
    static switch throw trap try until using var while workflow`.split(/\s+/),
  quoted: new RegExp(String.raw`${DOUBLE_QUOTED}|'(?:${SAFE_IN_QUOTES}|\$)*(?<!\\)'`, 'uy'),
  joint: /&&|\|\|?|;|\n/y,
  end: /;?[ \t\n]*$/y,
  discard: /2>&1|[2*]?> ?\$null/iy,
};

const CMD: Subset = {
  // cmd also finds its own commands at the start of `rd/s` and `del.\a`.
  program: /(?:(?:[a-z]:|\.{1,2})(?:\\[\w.-]+)*\\)?[a-z_][\w-]*(?:\.(?:\d+|exe|cmd|bat|com))*/iy,
  keywords: ['call', 'else', 'for', 'goto', 'if', 'path', 'rem', 'set', 'setlocal'],
  quoted: new RegExp(DOUBLE_QUOTED, 'uy'),
  joint: /&&?|\|\|?/y,
  end: /\n?$/y,
  discard: /2>&1|2?> ?nul/iy,
};

function readWord(scanner: Scanner, { quoted }: Subset): Word {
  const option = scanner.take(/--[\w-]+=(?=["'])/y) ?? '';
  const inQuotes = scanner.take(quoted)?.slice(1, -1);
  // Windows PowerShell drops an empty argument.
  if (inQuotes !== undefined) return [inQuotes === '' ? UNKNOWN_PART : text(option + inQuotes)];
  const bare = (!option && !scanner.sees(/--%/y) && scanner.take(BARE)) || scanner.refuse();
  // PowerShell splits `-a.b` and `-a:b`, and takes `a,b` for a list.
  if (/^-[^-].*[.:]|^-[.:]|,|^~[^\\/]/.test(bare)) return [UNKNOWN_PART];
  if (/[*?]/.test(bare)) return [{ kind: 'pattern', text: bare }];
  return bare.startsWith('~') ? [{ kind: 'home' }, text(bare.slice(1))] : [text(bare)];
}

function readCommand(scanner: Scanner, subset: Subset): SimpleCommand {
  const from = scanner.at;
  const program = scanner.take(subset.program) ?? scanner.refuse();
  if (subset.keywords.includes(program.toLowerCase())) scanner.refuse(`"${program}"`);
  const words = [[text(program)]];
  const redirects: Redirect[] = [];
  while (scanner.take(BLANKS) && !scanner.sees(WORD_END)) {
    if (scanner.take(subset.discard)) continue;
    if (scanner.take(/2?>>? */y)) redirects.push({ kind: 'write', target: readWord(scanner, subset) });
    else words.push(readWord(scanner, subset));
  }
  if (!scanner.sees(WORD_END)) scanner.refuse();
  const source = scanner.line.slice(from, scanner.at).trim();
  const command: SimpleCommand = { kind: 'simple', assignments: [], words, redirects, source };
  scanner.read.commands.push(command);
  return command;
}

function readScript(scanner: Scanner, subset: Subset): Script {
  // cmd would put a variable's text between them, and then read that as part of the line.
  if (scanner.line.indexOf('%') !== scanner.line.lastIndexOf('%')) scanner.refuse('more than one "%"');
  const script: Script = [];
  for (;;) {
    scanner.take(subset === POWERSHELL ? /[ \t\n]+/y : BLANKS);
    const command = readCommand(scanner, subset);
    const written = scanner.take(subset.end) === undefined ? scanner.take(subset.joint) : undefined;
    script.push({
      command,
      joint: written === undefined || /^[&\n]$/.test(written) ? ';' : (written as Joint),
    });
    if (written === undefined) return script;
  }
}

export function parseWindows(line: string, shell: 'powershell' | 'cmd'): ParsedLine {
  return parseWith(line, (scanner) => readScript(scanner, shell === 'cmd' ? CMD : POWERSHELL));
}
