// Which words name the command of a program that is not known.

const COMMAND = /^[a-z][a-z:_-]*$/i;
/** What follows one of these is its subject, and no further command. */
const VERB =
  /^(?:list|ls|show|status|get|view|describe|search|explain|create|add|update|close|comment|test|build|check|validate|install|remove|open|start|stop|wait|logs|send|capture)$/;
/** What follows one of these may be a whole command of its own. */
const RUNS_THE_REST = /^(?:exec|run|x|shell|develop|ssh|with|--)$/;
const MAX_COMMANDS = 4;

/** Whether what follows these words is only what the command is about, as after `show`. */
export const namesSubjects = (words: (string | undefined)[]) =>
  words.length > 1 &&
  VERB.test(words.at(-1) ?? '') &&
  !/^(?:install|remove|start|stop)$/.test(words.at(-1) ?? '');

/** Whether the words only ask what one of a program's commands does. */
export const asksAboutCommand = (words: (string | undefined)[]) =>
  words.length > 1 &&
  words.at(-1) === '--help' &&
  words.slice(0, -1).every((word = '') => COMMAND.test(word) && !RUNS_THE_REST.test(word));

/** How many words reach the end of its command, as in `s3 ls` or `compute instances list`. */
export function wordsToCommand(words: string[]): number | undefined {
  const at = words.findIndex((word) => !word.startsWith('-'));
  if (!/^[a-z][\w:-]*$/i.test(words[at] ?? '')) return undefined;
  // The first word after options may be a value, and a further option may stand before the real command.
  if (at > 0 && words[at + 1]?.startsWith('-') && !VERB.test(words[at] ?? '')) return undefined;
  const isLast = (index: number) => VERB.test(words[index] ?? '') && (at === 0 || index > at);
  let last = at;
  while (last - at < MAX_COMMANDS && !isLast(last) && COMMAND.test(words[last + 1] ?? '')) last++;
  return words.slice(0, last + 1).some((word) => RUNS_THE_REST.test(word)) ? words.length : last + 1;
}
