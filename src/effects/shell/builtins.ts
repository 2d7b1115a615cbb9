import { lookUp, setOf } from '../tables.js';
import { RESERVED } from './posix.js';

type Words = (string | undefined)[];

/** The builtins of bash, dash and zsh that can run text, or change how later words are read. */
const EVALUATING = setOf(`
  ${RESERVED} alias autoload bind bindkey bye caller compadd comparguments compcall compctl compdescribe compfiles
  compgen compgroups complete compopt compquote compset comptags comptry compvalues declare disable echotc echoti
  emulate enable fc float functions getln getopts hash integer let limit local logout mapfile print private pushln r
  readarray readonly rehash run-help sched setopt shopt suspend trap ttyctl typeset unalias unfunction unhash unlimit
  unsetopt vared zcompile zformat zle zmodload zparseopts zregexparse zstyle
`);

/** Setting one of these makes bash or zsh evaluate its text, as arithmetic, a prompt, a table or a program. */
const SPECIAL_VARIABLES = setOf(`
  ARGC ARGV0 BAUD COLUMNS DIRSTACK DIRSTACKSIZE EGID ENV EPOCHSECONDS ERRNO EUID FUNCNAME FUNCNEST GID GROUPS HISTCMD
  HISTSIZE KEYTIMEOUT LINENO LINES LISTMAX LOGCHECK MAILCHECK NULLCMD OPTIND PERIOD PIPESTATUS POSIXLY_CORRECT PPID
  PROMPT4 PS4 RANDOM READNULLCMD REPORTMEMORY REPORTTIME SAVEHIST SECONDS SHELLOPTS SHLVL SRANDOM STTY TMOUT
  TRY_BLOCK_ERROR TRY_BLOCK_INTERRUPT TTYIDLE UID ZDOTDIR aliases commands functions galiases histchars HISTCHARS
  options saliases
`);
/** zsh ties these to the upper-case lists that say where programs are found. */
const SEARCH_PATHS = setOf('cdpath fpath manpath path');

/** Not an assignment in another shell, a job, a zsh modifier, or a Windows path that lost its backslashes. */
const PROGRAM = /^(?:[^=:%!{-][^=:]*|:|[a-z]:[\\/][^=:]*)$/is;

export const isProgramName = (word: string) => PROGRAM.test(word);

export function isSpecialVariable(name: string, value: string | undefined): boolean {
  return (SPECIAL_VARIABLES.has(name) || /^(?:BASH|ZSH_|ZLE_)/.test(name)) && !/^\d+$/.test(value ?? '');
}

/** Whether a loop over this name leaves the meaning of the commands in it alone. */
export function isLoopVariable(name: string): boolean {
  return /^[a-z][a-z\d]*$/.test(name) && !SEARCH_PATHS.has(name);
}

function isPlainName(word: string | undefined): boolean {
  const [, name, value] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(word ?? '') ?? [];
  return name !== undefined && !isSpecialVariable(name, value);
}

const areNumbers = (words: Words) => words.every((word) => /^\d+$/.test(word ?? ''));

/** zsh evaluates what fills a number's place as arithmetic. `-v` and `%n` set a variable. */
function isPlainPrintf(words: Words): boolean {
  const [format, ...values] = words[0] === '--' ? words.slice(1) : words;
  if (format === undefined || /^-v|\\(?:0?45|[xuU]0*25)/.test(format)) return false;
  const places = [...format.matchAll(/%[-+ #\d.]*(.?)/gs)]
    .map(([, type]) => type)
    .filter((type) => type !== '%');
  if (places.every((type) => /^[sbqc]$/.test(type ?? ''))) return true;
  return (
    places.every((type) => /^[sbqcdiuxXofeg]$/.test(type ?? '')) &&
    values.every(
      (value, index) =>
        value !== undefined &&
        (/[sbqc]/.test(places[index % places.length] ?? '') || /^-?[\d.]+$/.test(value)),
    )
  );
}

/** `-v` evaluates a subscript, and zsh's `-t` its operand. A word that is not known may be either. */
const isPlainTest = (words: Words) =>
  words.every(
    (word, at) => word !== undefined && word !== '-v' && (word !== '-t' || areNumbers([words[at + 1]])),
  );

const PLAIN_FORMS: Record<string, (words: Words) => boolean> = {
  '[ test': isPlainTest,
  printf: isPlainPrintf,
  'export unset': (words) => words.every(isPlainName),
  read: (words) => words.every((word) => word === '-r' || isPlainName(word)),
  set: (words) =>
    /^(?:[-+][aefuxv]*o (?:pipefail|errexit|nounset|xtrace) |[-+][aefuxv]+ )*$/.test(
      words.map((word) => `${word} `).join(''),
    ),
  jobs: (words) => words.every((word) => /^-[lprs]$/.test(word ?? '')),
  'break continue exit return shift wait': areNumbers,
};

/** Whether the shell itself may run or evaluate something that these words do not show. */
export function evaluatesText([program = '', ...words]: Words): boolean {
  return EVALUATING.has(program) || lookUp(PLAIN_FORMS, program)?.(words) === false;
}
