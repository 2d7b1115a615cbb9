import { describe, expect, test } from 'vitest';
import { ExactNumber } from '../../src/base/json/values.js';
import { evaluate } from '../../src/policy/evaluate.js';
import { Policy } from '../../src/policy/policy.js';
import { reasonsOf } from '../../src/policy/verdict.js';
import { allows, denies, ruleMatches } from '../support/judge.js';

const HOLDS = [true, true];
const FAILS = [false, false];
const IN_DOUBT = [false, true];

test.each([
  [{ equals: 'a' }, 'a', HOLDS],
  [{ equals: 'a' }, 'b', FAILS],
  [{ equals: true }, 'true', IN_DOUBT],
  [{ equals: { a: 1, b: 2 } }, { b: 2, a: 1 }, HOLDS],
  [{ oneOf: ['a', 'b'] }, ['a', 'b'], HOLDS],
  [{ oneOf: ['a', 'b'] }, ['a', 'c'], IN_DOUBT],
  [{ oneOf: ['a'] }, [], FAILS],
  [{ min: 1, max: 3 }, 3, HOLDS],
  [{ min: 1, max: 3 }, 4, FAILS],
  [{ max: 3 }, '2', IN_DOUBT],
  [{ max: 2 ** 53 }, new ExactNumber('9007199254740993'), FAILS],
  [{ not: { max: 3 } }, 4, HOLDS],
  [{ not: { max: 3 } }, '4', IN_DOUBT],
  [{ not: { not: { equals: 1 } } }, 1, HOLDS],
  [{ present: true }, null, HOLDS],
  [{ present: false }, 1, FAILS],
  [{ present: false }, undefined, HOLDS],
  [{ not: { present: true } }, undefined, HOLDS],
  [{ equals: 1 }, undefined, FAILS],
  [{ matches: 'a+' }, 'aaa', HOLDS],
  [{ matches: 'a+|b' }, 'aab', FAILS],
  [{ matches: '.*secret.*' }, 'a\nsecret', IN_DOUBT],
  [{ matches: '(a+)+b' }, 'a'.repeat(5000), FAILS],
  [{ host: 'example.com' }, 'https://EXAMPLE.com.:8443/a b', HOLDS],
  [{ host: 'example.com' }, 'https://example.com@evil.test/', FAILS],
  [{ host: 'example.com' }, 'https://example.com.evil.test/', FAILS],
  [{ host: 'example.com' }, 'https://a.example.com/', FAILS],
  [{ host: 'example.com' }, 'https://example.com\\@evil.test/', IN_DOUBT],
  [{ host: 'example.com' }, 'example.com/a', IN_DOUBT],
  [{ host: 'example.com' }, 'javascript://example.com/%0Aalert(1)', IN_DOUBT],
  [{ host: 'good.example' }, 'postgres://bob:pw@good.example:5432/db?sslmode=require', HOLDS],
  [{ host: 'good.example' }, 'https://good.example/?host=bad.example', HOLDS],
  ...[
    'postgres://good.example/db?host=bad.example',
    'postgres://good.example/db?sslmode=require&hostaddr=192.0.2.1',
    'postgres://a@bad.example,b@good.example/db',
    'mongodb+srv://good.example/db',
    'mysql://good.example/db;server=bad.example',
  ].flatMap((url) => [
    [{ host: 'good.example' }, url, IN_DOUBT],
    [{ not: { host: 'good.example' } }, url, IN_DOUBT],
  ]),
  [{ host: 'bad.example' }, 'redis://good.example,bad.example/0', IN_DOUBT],
  [{ host: '*.example.com' }, 'https://a.b.example.com', HOLDS],
  [{ host: '*.example.com' }, 'https://badexample.com', FAILS],
  [{ host: 'bücher.example' }, 'https://xn--bcher-kva.example/', HOLDS],
  [{ host: '127.0.0.1' }, 'gopher://0x7f.1/', HOLDS],
  [{ host: '127.0.0.1' }, 'http://[::ffff:127.0.0.1]/', HOLDS],
])('%j on %j: [allow, deny] match as %j', async (conditions, value, expected) => {
  expect([await allows(conditions, value), await denies(conditions, value)]).toEqual(expected);
});

test('the wanted text in another, nested argument is no match', async () => {
  for (const action of ['allow', 'deny'])
    expect(
      await ruleMatches(action, { mode: { equals: 'safe' } }, { mode: 'wild', note: { mode: 'safe' } }),
    ).toBe(false);
});

test('a.b reaches into objects and lists of objects, and a|b takes each that is there', async () => {
  const when = { 'files.path|path': { equals: 'ok' } };
  expect(await ruleMatches('allow', when, { files: [{ path: 'ok' }], path: 'ok' })).toBe(true);
  expect(await ruleMatches('allow', when, { files: [{ path: 'ok' }, { path: 'no' }] })).toBe(false);
  expect(await ruleMatches('deny', when, { files: [{ path: 'no' }, { path: 'ok' }] })).toBe(true);
  expect(await ruleMatches('deny', when, { files: '[{"path":"ok"}]' })).toBe(true);
});

test("an omitted argument takes its schema's default, and under not cannot be judged without one", async () => {
  const inputSchema = {
    properties: { force: { $ref: '#/$defs/flag' }, branch: { type: 'string' } },
    $defs: { flag: { default: true } },
  };
  expect(await ruleMatches('deny', { force: { equals: true } }, {}, { inputSchema })).toBe(true);
  expect(await ruleMatches('deny', { branch: { equals: 'main' } }, {}, { inputSchema })).toBe(false);
  expect(await ruleMatches('deny', { branch: { not: { equals: 'dev' } } }, {}, { inputSchema })).toBe(true);
  expect(await ruleMatches('allow', { branch: { not: { equals: 'main' } } }, {}, { inputSchema })).toBe(
    false,
  );
  expect(await ruleMatches('deny', { undeclared: { not: { equals: 1 } } }, {}, { inputSchema })).toBe(false);
});

test('an argument in another letter case cannot be judged, since some servers would take it', async () => {
  expect(await ruleMatches('allow', { mode: { equals: 'safe' } }, { mode: 'safe', Mode: 'wild' })).toBe(
    false,
  );
  expect(await ruleMatches('deny', { mode: { equals: 'wild' } }, { MODE: 'wild' })).toBe(true);
});

test('a name with a dot does not stand in for a nested argument', async () => {
  const when = { 'options.dryRun': { equals: true } };
  expect(await ruleMatches('allow', when, { 'options.dryRun': true })).toBe(false);
  expect(
    await ruleMatches(
      'allow',
      when,
      { 'options.dryRun': true },
      { inputSchema: { properties: { 'options.dryRun': {} } } },
    ),
  ).toBe(true);
});

describe("a value of another type than its schema's", () => {
  const list = { type: 'array', items: { type: 'string' } };
  const judged = async (schema, value, conditions = { matches: '.*' }) => {
    const options = { inputSchema: { properties: { x: schema }, $defs: { list } } };
    return [await allows(conditions, value, options), await denies({ not: conditions }, value, options)];
  };

  test.each([
    [list, '["/w/.env"]'],
    [list, '/w/a'],
    [list, [['/w/a']]],
    [{ $ref: '#/$defs/list' }, 'a'],
    [{ anyOf: [list, { type: 'null' }] }, 'a'],
    [{ allOf: [list] }, 'a'],
    [{ type: 'string' }, ['a']],
    [{ type: 'boolean' }, 'false'],
    [{ type: 'object' }, '{"a": 1}'],
    [{ anyOf: [list, { type: 'string' }] }, ' ["/w/.env"]'],
    [{}, '["/w/.env", NaN]'],
  ])('cannot be judged: %j given %j', async (schema, value) => {
    expect(await judged(schema, value)).toEqual(IN_DOUBT);
  });

  test.each([
    [list, ['a', 'b']],
    [{ type: ['string', 'null'] }, 'a'],
    [{ anyOf: [list, { type: 'string' }] }, 'a'],
    [{ type: 'string' }, '["text that is JSON"]'],
    [{}, '[ -f a ]'],
  ])('is not %j given %j', async (schema, value) => {
    expect(await judged(schema, value)).toEqual([true, false]);
  });

  test('includes a fraction where a whole number is declared', async () => {
    expect(await judged({ type: 'integer' }, 0.5, { min: 0.1 })).toEqual(IN_DOUBT);
    expect(await judged({ type: 'integer' }, 2, { min: 0.1 })).toEqual([true, false]);
  });
});

describe('a deny rule that only might match', () => {
  const deny = { deny: '*', when: { x: { min: 10 } }, reason: 'Too much.' };
  const verdictOf = async (rules, x, fallback = 'allow') => {
    const subject = { tool: { server: 's', name: 't', inputSchema: {} }, arguments: { x } };
    const verdict = await evaluate(Policy.from(rules, fallback, '/'), subject, []);
    return [verdict.action, reasonsOf(verdict), verdict.findings.some(({ needsPerson }) => needsPerson)];
  };
  const advice = 'The argument "x" cannot be judged: give it as a number.';

  test("refuses with advice, and never with the rule's reason", async () => {
    expect(await verdictOf([deny], '11')).toEqual(['deny', advice, false]);
    expect(await verdictOf([deny], 11)).toEqual(['deny', 'Too much.', false]);
  });

  test('goes to a person with "doubt": "ask", while a sure match is still denied', async () => {
    const rules = [{ ...deny, doubt: 'ask' }, { allow: '*' }];
    expect(await verdictOf(rules, '11')).toEqual(['ask', advice, true]);
    expect(await verdictOf(rules, ['1', 11])).toEqual(['deny', 'Too much.', false]);
    expect(await verdictOf(rules, 1)).toEqual(['allow', undefined, false]);
  });

  test('is not asked about when the default would deny the call anyway', async () => {
    expect((await verdictOf([{ ...deny, doubt: 'ask' }], '11', 'deny'))[0]).toBe('deny');
  });

  test('includes every rule with conditions once a call is past its budget, in any order', async () => {
    const many = Array(200_000).fill(1);
    const rules = [{ allow: '*', when: { x: { max: 5 } } }, deny];
    const tooLarge = 'The call cannot be judged: it is too large; split it into smaller ones.';
    expect(await verdictOf(rules, many)).toEqual(['deny', tooLarge, false]);
    expect(await verdictOf(rules.toReversed(), many)).toEqual(['deny', tooLarge, false]);
    expect(await verdictOf(rules, many.slice(0, 10_000), 'ask')).toEqual(['allow', undefined, false]);
  });
});
