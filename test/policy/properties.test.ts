import fc from 'fast-check';
import { test } from 'vitest';
import { evaluate } from '../../src/policy/evaluate.js';
import { Policy } from '../../src/policy/policy.js';

const SETTINGS = { seed: 7391, numRuns: 3000 };
const ACTIONS = ['allow', 'ask', 'deny'];

const small = fc.integer({ min: 0, max: 3 });
const leaf = fc.oneof(fc.record({ equals: small }), fc.record({ min: small }), fc.record({ max: small }));
const conditions = fc.oneof(leaf, fc.record({ not: leaf }), fc.record({ present: fc.boolean() }));
const pattern = fc.constantFrom('*', 'read', 'r*', '*e', 'a/*', 'a/read', 'a_b/*', '*/write', 'a__b/read');
const ruleOf = (actions) =>
  fc
    .tuple(
      fc.constantFrom(...actions),
      pattern,
      fc.dictionary(fc.constantFrom('x', 'y', 'x|y'), conditions, { maxKeys: 2 }),
    )
    .map(([action, tools, when]) => ({ [action]: tools, when }));
const rules = fc.array(ruleOf(ACTIONS), { maxLength: 6 });
const value = fc.oneof(small, fc.constant('text'), fc.array(small, { minLength: 1, maxLength: 2 }));
const call = fc.record({
  tool: fc.record({
    server: fc.constantFrom('a', 'a_b', 'a__b'),
    name: fc.constantFrom('read', 'write', 'b__read'),
    inputSchema: fc.constant({}),
  }),
  arguments: fc.dictionary(fc.constantFrom('x', 'y'), value),
});
const fallback = fc.constantFrom(...ACTIONS);

const verdict = async (list, otherwise, subject) =>
  (await evaluate(Policy.from(list, otherwise, '/'), subject, [])).action;

/** The documented semantics, written as plainly as possible. `null` is "cannot be judged". */
function reference(list, otherwise, { tool, arguments: args }) {
  const judge = (entry, item) => {
    if ('present' in entry) return entry.present;
    if (typeof item !== 'number') return null;
    if (entry.not) return !judge(entry.not, item);
    return item === (entry.equals ?? item) && item >= (entry.min ?? item) && item <= (entry.max ?? item);
  };
  const holds = (action, name, entry) => {
    const outcomes = name
      .split('|')
      .flatMap((key) => args[key] ?? [])
      .map((item) => judge(entry, item));
    if (outcomes.length === 0) return entry.present === false;
    return action === 'allow'
      ? outcomes.every((outcome) => outcome === true)
      : outcomes.some((outcome) => outcome !== false);
  };
  const names = (text) =>
    new RegExp(`^${(text.includes('/') ? text : `*/${text}`).replaceAll('*', '[^/]*')}$`).test(
      `${tool.server}/${tool.name}`,
    );
  const matches = (action) =>
    list.some(
      (rule) =>
        rule[action] &&
        names(rule[action]) &&
        Object.entries(rule.when).every(([name, entry]) => holds(action, name, entry)),
    );
  return ACTIONS.findLast(matches) ?? otherwise;
}

test('the engine agrees with the reference model', () =>
  fc.assert(
    fc.asyncProperty(
      rules,
      fallback,
      call,
      async (...inputs) => (await verdict(...inputs)) === reference(...inputs),
    ),
    SETTINGS,
  ));

test('the order of rules never matters', () => {
  const reordered = rules.chain((list) =>
    fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length })),
  );
  return fc.assert(
    fc.asyncProperty(
      reordered,
      fallback,
      call,
      async ([a, b], ...rest) => (await verdict(a, ...rest)) === (await verdict(b, ...rest)),
    ),
    SETTINGS,
  );
});

test('adding a deny never loosens', () =>
  fc.assert(
    fc.asyncProperty(
      rules,
      ruleOf(['deny']),
      fallback,
      call,
      async (list, deny, ...rest) =>
        ACTIONS.indexOf(await verdict([...list, deny], ...rest)) >=
        ACTIONS.indexOf(await verdict(list, ...rest)),
    ),
    SETTINGS,
  ));
