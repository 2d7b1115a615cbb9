import { describe, expect, test } from 'vitest';
import { connect, ERAS, textOf } from '../support/client.js';
import { Sandbox } from '../support/sandbox.js';

const INSTRUCTIONS = 'Search before you write.';
const carriesThem = async (call) => textOf(await call).includes(INSTRUCTIONS);

/** The server `slow` starts only when the client has had its handshake. */
async function afterFirstHandshake(era) {
  const box = new Sandbox({ default: 'allow' });
  const slow = box.scripted({ startWhen: box.path('go'), instructions: INSTRUCTIONS });
  box.configure({ mcpServers: { slow, other: box.scripted() } });
  const client = await connect(box, { era });
  expect(client.hello.instructions).toBeUndefined();
  box.write('go', '');
  await client.toolNames();
  return { box, client };
}

describe.each(ERAS)('for a %s client', (era) => {
  test("instructions that missed the handshake follow that server's first result, once", async () => {
    const { box, client } = await afterFirstHandshake(era);
    expect(await carriesThem(client.call('other__echo'))).toBe(false);
    const [first, second] = [await client.call('slow__echo'), await client.call('slow__echo')];
    const added = { type: 'text', text: expect.stringMatching(/"slow".*Search before you write/s) };
    expect(first.content).toEqual([...second.content, added]);
    client.child.stdin.end();
    await client.child.exited;

    const next = await connect(box, { era });
    expect(next.hello.instructions).toContain(INSTRUCTIONS);
    expect(await carriesThem(next.call('slow__echo'))).toBe(false);
  });
});

test('instructions beside structured content, where a client may hide them, come once more as plain text', async () => {
  const { client } = await afterFirstHandshake('legacy');
  const carried = [];
  for (const tool of ['typed', 'typed', 'echo', 'echo'])
    carried.push(await carriesThem(client.call(`slow__${tool}`)));
  expect(carried).toEqual([true, false, true, false]);
});
