import { once } from 'node:events';
import { PassThrough, Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareNumbers } from '../../src/base/json/decimal.js';
import { parseJson } from '../../src/base/json/parse.js';
import { stringify } from '../../src/base/json/values.js';
import { decode, Unreadable } from '../../src/mcp/rpc/decode.js';
import { MessageWriter, readMessages } from '../../src/mcp/rpc/lines.js';
import { Outline } from '../../src/mcp/rpc/outline.js';

const SETTINGS = { seed: 7391, numRuns: 1000 };
const message = fc.record({
  params: fc.dictionary(fc.string({ unit: 'binary' }), fc.jsonValue({ stringUnit: 'binary' })),
  jsonrpc: fc.constant('2.0'),
  method: fc.string(),
  id: fc.oneof(fc.nat(), fc.string()),
});

test('messages survive any cutting into chunks, with junk between them', () => {
  const junk = fc.uint8Array().map((bytes) => Buffer.from([0x21, ...bytes.filter((byte) => byte !== 0x0a)]));
  const property = fc.asyncProperty(
    fc.array(fc.tuple(junk, message, fc.constantFrom('\n', '\r\n', '\n\n'))),
    fc.integer({ min: 1, max: 50 }),
    async (parts, size) => {
      const bytes = Buffer.concat(
        parts.flatMap(([noise, sent, end]) => [noise, Buffer.from(`\n${JSON.stringify(sent)}${end}`)]),
      );
      const input = Readable.from(
        Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
          bytes.subarray(index * size, (index + 1) * size),
        ),
      );
      const read = [];
      readMessages(input, true, (one) =>
        read.push(one instanceof Unreadable ? 'junk' : JSON.parse(stringify(one))),
      );
      await once(input, 'end');
      expect(JSON.stringify(read)).toBe(JSON.stringify(parts.flatMap(([, sent]) => ['junk', sent])));
    },
  );
  return fc.assert(property, { ...SETTINGS, numRuns: 200 });
});

test('a damaged message is read as JSON.parse reads it, or refused', () => {
  const property = fc.property(
    message,
    fc.nat(),
    fc.constantFrom('', '"', '\\', '{', ']', ':', '1e999', '-', '9'.repeat(30)),
    (sent, at, insert) => {
      const whole = JSON.stringify(sent);
      const text = whole.slice(0, at % whole.length) + insert + whole.slice((at % whole.length) + 1);
      const read = decode(text, true);
      if (read instanceof Unreadable) expect(read.reply().error.message).toContain('nothing ran');
      else expect(JSON.stringify(JSON.parse(stringify(read)))).toBe(JSON.stringify(JSON.parse(text)));
    },
  );
  fc.assert(property, SETTINGS);
});

test("an outline finds a message's id wherever it stands", () => {
  fc.assert(
    fc.property(
      message,
      (sent) =>
        new Outline().add(Buffer.from(JSON.stringify({ long: '\\"'.repeat(999), ...sent }))).read().id ===
        sent.id,
    ),
    SETTINGS,
  );
});

test('integers of any size are kept, and compared, exactly', () => {
  const integer = fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n });
  const property = fc.property(integer, fc.bigInt({ min: -2n, max: 2n }), (a, step) => {
    const parsed = parseJson(`[${a},${a + step}]`);
    expect(stringify(parsed)).toBe(`[${a},${a + step}]`);
    expect(Math.sign(compareNumbers(parsed[1], parsed[0])) + 0).toBe(Math.sign(Number(step)));
  });
  fc.assert(property, SETTINGS);
});

test('200 levels are read, and 201 are not', () => {
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
  expect(parseJson(nested(200))).toHaveLength(1);
  expect(() => parseJson(nested(201))).toThrow('limit of 200');
});

test('a written message holds nothing that a reader of lines could take for its end', async () => {
  const output = new PassThrough();
  new MessageWriter(output).send({ jsonrpc: '2.0', method: 'a\u2028b\u2029c\rd' });
  expect(String(await once(output, 'data'))).toBe(
    `${String.raw`{"jsonrpc":"2.0","method":"a\u2028b\u2029c\rd"}`}\n`,
  );
});
