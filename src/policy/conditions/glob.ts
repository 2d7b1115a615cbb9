import picomatch from 'picomatch';
import { anyOf, type Condition, type Outcome, type Reading } from './condition.js';
import { judgePath, ruleFolder } from './places.js';

/** picomatch misses names that hold a line break, so those become an ordinary character. */
const plain = (text: string) => text.normalize().replace(/[\n\r\u2028\u2029]/g, '\uE000');

function matcher(glob: string): (rest: string, anyCase: boolean) => boolean {
  if (glob === '') return (rest) => rest === '';
  const [exact, anyCase] = [false, true].map((nocase) =>
    picomatch(plain(glob), { dot: true, nonegate: true, windows: false, nocase }),
  );
  return (rest, folded) => (rest === '' ? glob === '**' : (folded ? anyCase : exact)?.(plain(rest)) === true);
}

function compile(typed: string, configFolder: string): (item: unknown, reading: Reading) => Outcome {
  if (typed.startsWith('!')) throw new Error(`put "glob" under "not" instead of starting it with "!"`);
  const pattern = /^[a-z]:\\|^~\\/i.test(typed) ? typed.replaceAll('\\', '/') : typed;
  const segments = pattern.split('/');
  // Parentheses alone are part of a name, as in "Program Files (x86)".
  const firstWild = segments.findIndex((segment) => /[*?[{]|[@+!]\(/.test(segment));
  const fixed =
    firstWild < 0
      ? pattern
      : segments
          .slice(0, firstWild)
          .map((name) => `${name}/`)
          .join('');
  const accepts = matcher(pattern.slice(fixed.length));
  const folder = pattern.startsWith('**') ? undefined : ruleFolder(fixed, configFolder);
  // Whoever denies "*.pem" means it in every folder.
  const anywhere = segments.length === 1 ? matcher(`**/${pattern}`) : undefined;
  return (item, reading) =>
    anywhere && !reading.certain
      ? judgePath(item, undefined, reading, anywhere)
      : judgePath(item, folder, reading, accepts);
}

export function glob(patterns: string[], configFolder: string): Condition {
  const tests = patterns.map((pattern) => compile(pattern, configFolder));
  return { test: (item, reading) => anyOf(tests.map((test) => test(item, reading))) };
}
