import picomatch from 'picomatch';
import { lazy } from '../../base/lazy.js';
import { remembered, spend } from '../../call/budget.js';
import { anyOf, type Condition, Doubt, type Outcome, type Reading } from '../../call/condition.js';
import { clueOf, requiredTextOf, withForwardSlashes, withNamesEscaped } from './glob-spelling.js';
import { judgePath, placesOf, possibleNames, ruleFolder } from './places.js';

/** picomatch misses names that hold a line break, so those become an ordinary character. */
const plain = (text: string) => text.normalize().replace(/[\n\r\u2028\u2029]/g, '\uE000');

type Matcher = (rest: string, anyCase: boolean, reading: Reading) => boolean;

function matcher(globs: string[]): Matcher {
  const spellings = [...new Set(globs)].filter(Boolean).map(plain);
  const [exact, anyCase] = [false, true].map((nocase) =>
    picomatch(spellings, { dot: true, nonegate: true, windows: false, nocase }),
  );
  // The matcher backtracks once for each wildcard that has text after it.
  const nesting = Math.min(globs[0]?.match(/\*[^*]/g)?.length ?? 1, 4);
  return (rest, folded, reading) => {
    if (rest === '') return globs.includes('') || globs.includes('**');
    spend(reading, (rest.length / 24) ** nesting);
    return (folded ? anyCase : exact)?.(plain(rest)) === true;
  };
}

function compile(typed: string, configFolder: string): (item: unknown, reading: Reading) => Outcome {
  if (typed.startsWith('!')) throw new Error(`put "glob" under "not" instead of starting it with "!"`);
  const slashed = /^[a-z]:\\|^~\\/i.test(typed) ? typed.replaceAll('\\', '/') : typed;
  const pattern = slashed.endsWith('/') ? `${slashed}**` : slashed;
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
  const wild = pattern.slice(fixed.length);
  const folder = pattern.startsWith('**') ? undefined : ruleFolder(fixed, configFolder);
  // Whoever denies "*.pem" or "secrets/" means it in every folder.
  const isBareName = /^[^/]+\/?$/.test(slashed) && !/^(?:~|\.{1,2}|[a-z]:)\/$/i.test(slashed);
  const loose = isBareName ? `**/${pattern}` : wild;
  const surely = matcher([withNamesEscaped(wild)]);
  const possibly = matcher([loose, withNamesEscaped(loose), withNamesEscaped(withForwardSlashes(loose))]);
  return (item, reading) => {
    const [root, accepts] = reading.certain ? [folder, surely] : [isBareName ? undefined : folder, possibly];
    return judgePath(item, root, reading, (rest, anyCase) => accepts(rest, anyCase, reading));
  };
}

export function glob(patterns: string[], configFolder: string): Condition {
  // A preset has over a hundred globs, and few paths come near any of them.
  const globs = patterns.map((pattern) => {
    const text = requiredTextOf(pattern);
    return { pattern, text, test: text ? undefined : compile(pattern, configFolder) };
  });
  const clues = lazy(() => patterns.map(clueOf));
  const anyText = new RegExp(globs.map(({ text }) => text.replaceAll('.', '\\.')).join('|'));
  return {
    get clues() {
      return clues().includes('') ? undefined : clues();
    },
    test(item, reading) {
      const places = placesOf(item, reading);
      if (places instanceof Doubt) return places;
      const names = remembered(reading, `names:${item}`, () =>
        [...new Set(possibleNames(places))].join('\n').normalize().toLowerCase(),
      );
      spend(reading, (globs.length * names.length) / 256);
      if (!anyText.test(names)) return false;
      const outcomes: Outcome[] = [];
      for (const one of globs) {
        if (!names.includes(one.text)) continue;
        one.test ??= compile(one.pattern, configFolder);
        outcomes.push(one.test(item, reading));
      }
      return anyOf(outcomes);
    },
  };
}
