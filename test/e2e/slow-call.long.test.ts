import { expect, test } from 'vitest';
import { connect, textOf } from '../support/client.js';
import { Sandbox } from '../support/sandbox.js';

test('a call of 70 seconds is not cut short', async () => {
  const box = new Sandbox({ default: 'allow' });
  box.configure({
    mcpServers: { a: box.scripted(), b: await box.serve({ era: 'modern', transport: 'http' }) },
  });
  const client = await connect(box, { transport: 'http' });
  const results = await Promise.all(
    ['a__work', 'b__work'].map((name) =>
      client.call(name, { steps: 1, ms: 70_000 }, { _meta: { progressToken: name } }),
    ),
  );
  expect(results.map(textOf)).toEqual(['done', 'done']);
  expect(client.notifications('notifications/progress')).toHaveLength(2);
});
