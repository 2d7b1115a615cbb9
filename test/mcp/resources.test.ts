import { expect, test } from 'vitest';
import { connect } from '../support/client.js';
import { Sandbox } from '../support/sandbox.js';

const KNOWN = ['resources/directory/read', 'skills/get'];
const OTHERS = ['Resources/Read', 'resources/read ', 'resource.get', 'resources/readMany', 'vendor/open'];
const rules = [{ deny: '*/resources/read', does: { read: { glob: '**/private/**' } } }];

test('every method that reads a URI is judged as resources/read is', async () => {
  const box = new Sandbox({ rules });
  box.configure({ mcpServers: { up: box.scripted({ skills: [...KNOWN, ...OTHERS] }) } });
  const client = await connect(box);
  const [closed, open] = ['private', 'public'].map((name) => `file://${box.path(name, 'a')}`);
  for (const method of [...KNOWN, ...OTHERS]) {
    await expect(client.request(method, { uri: closed }), method).rejects.toThrow('denied by rule 1');
    expect(await client.request(method, { uri: open, cursor: '2' })).toEqual({ from: 'up' });
  }
  for (const params of [{ uris: [open, closed] }, { files: [{ path: box.path('private/a') }] }])
    await expect(client.request('resources/readMany', params)).rejects.toThrow('denied by rule 1');
  expect((await box.audit())[0].arguments).toEqual({ uri: closed, method: KNOWN[0] });
});

test('with several servers, skills are merged, and their folders are judged and read at their owner', async () => {
  const box = new Sandbox({ rules });
  const server = (name) => box.scripted({ name, skills: KNOWN });
  box.configure({ mcpServers: { plain: box.scripted(), a: server('a'), b: server('b') } });
  const client = await connect(box);
  for (const uri of ['skill://b', 'skill://b/SKILL.md', 'skill://b/templates'])
    for (const method of KNOWN) expect(await client.request(method, { uri })).toEqual({ from: 'b' });
  expect((await client.request('skills/list')).skills).toHaveLength(2);
  await expect(client.request(KNOWN[0], { uri: 'skill://b/private/a' })).rejects.toThrow('denied by rule 1');
});
