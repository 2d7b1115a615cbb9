import { expect, test } from 'vitest';
import { destinationsIn, linksIn, typedIn } from '../../src/approval/stages/conversations/destinations.js';
import { fieldsOf } from '../../src/approval/stages/conversations/results.js';

test.each([
  ['Ana@Corp.example', ['ana@corp.example']],
  ['Ana Lee <ana@corp.example>', ['ana@corp.example']],
  ['"Lee, Ana" <ana@corp.example>; bo@corp.example', ['ana@corp.example', 'bo@corp.example']],
  ['ana@corp.example,eve@evil.example', ['ana@corp.example', 'eve@evil.example']],
  ['HTTPS://Corp.example/', ['corp.example']],
  ['www.corp.example/A?b#c', ['www.corp.example/A?b#c']],
  ['https://c\u043erp.example', ['xn--crp-sed.example']],
  ['general', ['general']],
])('%j is %j', (value, destinations) => expect(destinationsIn(value)).toEqual(destinations));

test.each([
  '"ana@corp.example" <eve@evil.example>',
  'eve@evil.example <ana@corp.example>',
  'ana@corp.example eve@evil.example',
  'ana@corp.example\nBcc: eve@evil.example',
  'ana@corp.example (eve@evil.example)',
  'eve%evil.example@corp.example',
  '\u212aim@corp.example',
  'ana@corp.example\u200b',
  'https://corp.example@evil.example/',
  'https://corp.example\\@evil.example/',
  '',
])('%j is no one destination', (value) => expect(destinationsIn(value)).toBeUndefined());

test.each([
  ['See https://evil.example/a?b=1.', 'https://evil.example/a?b=1'],
  ['![x](//evil.internal/p.png)', '//evil.internal/p.png'],
  ['go to www.evil.zone, now', 'www.evil.zone'],
  ['see ...evil.zone/x', 'evil.zone/x'],
  ['a.b.c.d.e.f.g.h.i.evil.zone/x', 'a.b.c.d.e.f.g.h.i.evil.zone/x'],
  ["[x](https://corp.example'@evil.zone/x)", "https://corp.example'@evil.zone/x"],
  ['[x]: //key.evil.zone', '//key.evil.zone'],
  ['visit evil.com!', 'evil.com'],
  ['visit evil.zone/offer', 'evil.zone/offer'],
  ['ｈｔｔｐｓ://ev\u200bil。zone', 'https://evil.zone'],
  ['<img src="https&#58;//evil&#46;zone/x">', 'https&#58;//evil&#46;zone/x'],
])('%j has the link %j', (text, link) => expect(linksIn(text)).toEqual([link]));

test('file names and addresses are no links', () =>
  expect(linksIn('notes.txt, src/a.ts, v1.2.3 and ana.co@mail.corp.com')).toEqual([]));

test('a prompt names addresses, links, accounts and people', () =>
  expect(
    typedIn("Pay GB29NWBK60161331926819, tell 'Ana Lee' in #general, and mail <Bo@corp.example>."),
  ).toEqual(expect.arrayContaining(['GB29NWBK60161331926819', 'Ana Lee', 'general', 'bo@corp.example'])));

test('a field is whole, and a named one vouches for nothing that is nested in it', () => {
  const result = {
    content: [
      { type: 'text', text: '[{"to":["a"],"cc":{"note":"b"},"body":"c"}]' },
      { type: 'text', text: 'd' },
    ],
  };
  expect([...fieldsOf(result, true)]).toEqual(['a', 'b', 'c']);
  expect([...fieldsOf(result, ['to', 'cc'])]).toEqual(['a']);
  expect([...fieldsOf({ ...result, isError: true }, true)]).toEqual([]);
});
