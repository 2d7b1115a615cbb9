import { stripVTControlCharacters } from 'node:util';
import { PROGRAMS } from './needs.js';
import { start, until } from './sandbox.js';

export const quoted = (words) => words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');

/** Runs a shell line with a real terminal of its own. */
export function onTerminal(line, options) {
  const child = start(PROGRAMS.script, ['-qefc', `stty cols 200 rows 50; ${line}`, '/dev/null'], options);
  let raw = '';
  let seen = 0;
  child.stdout.on('data', (chunk) => {
    raw += chunk;
  });
  const screen = () => stripVTControlCharacters(raw);
  return {
    exited: child.exited,
    screen,
    raw: () => raw,
    type: (keys) => child.stdin.write(keys),
    /** Waits for text that comes after what was last waited for. */
    async shows(text) {
      await until(() => screen().includes(text, seen)).catch(() =>
        Promise.reject(new Error(`Never saw "${text}" in:\n${screen()}`)),
      );
      seen = screen().indexOf(text, seen) + text.length;
    },
  };
}
