import { expect, test } from 'vitest';
import { toRow } from '../../src/audit/chain.js';
import { sha256 } from '../../src/json/digest.js';
import { maskSecrets, maskText } from '../../src/text/secrets.js';

test.each([
  [`use ghp_${'a'.repeat(36)} now`, 'use [masked] now'],
  ['postgres://app:p@ss@db/x', 'postgres://app:[masked]@db/x'],
  ['curl -H "Authorization: Bearer abcdefgh123"', 'curl -H "Authorization: Bearer [masked]"'],
  ['https://a.test/?api_key=abc&b=1', 'https://a.test/?api_key=[masked]&b=1'],
  ['DB_PASSWORD=hunter2 make', 'DB_PASSWORD=[masked] make'],
  [
    'a\n-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----\nb',
    'a\n-----BEGIN RSA PRIVATE KEY-----[masked]\n-----END RSA PRIVATE KEY-----\nb',
  ],
  [
    "grep -- '-----BEGIN PRIVATE KEY-----' *.pem; touch a",
    "grep -- '-----BEGIN PRIVATE KEY-----' *.pem; touch a",
  ],
  ['token=1;touch a token="$(touch b)"', 'token=[masked];touch a token="$(touch b)"'],
  [
    'X-Api-Key: abc, API_KEY = "two words" password: hunter2',
    'X-Api-Key: [masked] API_KEY = "[masked]" password: [masked]',
  ],
  ['postgres://u:ab/cd@h', 'postgres://u:[masked]@h'],
  ['a task-list at https://a.test:8080/x', 'a task-list at https://a.test:8080/x'],
])('%j is masked as %j', (text, masked) => expect(maskText(text)).toBe(masked));

test('values under secret-looking keys are masked at any depth, and look-alikes are not', () => {
  const plain = { maxTokens: 5, author: 'a', key: 'b', useToken: true };
  expect(
    maskSecrets({
      ...plain,
      a: [{ apiKey: 'x', client_secret: { v: 1 } }],
      env: [{ name: 'TOKEN', value: 'x' }],
    }),
  ).toEqual({
    ...plain,
    a: [{ apiKey: '[masked]', client_secret: '[masked]' }],
    env: [{ name: 'TOKEN', value: '[masked]' }],
  });
});

test('the record cuts a value at 8 KiB, and keeps a digest of the whole', () => {
  const content = '€'.repeat(5000);
  const { detail } = toRow({
    kind: 'decision',
    id: '',
    server: '',
    tool: '',
    status: '',
    detail: { content },
  });
  expect(JSON.parse(detail).content).toBe(`${'€'.repeat(2730)}…[cut; sha256:${sha256(content)}]`);
});

test('masking leaves its input as it was, and reaches under a key named __proto__', () => {
  const text = '{"__proto__":{"password":"hunter22"},"plain":{"n":1}}';
  const value = JSON.parse(text);
  expect(JSON.stringify(maskSecrets(value))).toBe(text.replace('hunter22', '[masked]'));
  expect(JSON.stringify(value)).toBe(text);
});
