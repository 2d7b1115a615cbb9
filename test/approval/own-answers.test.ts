import { once } from 'node:events';
import { createServer } from 'node:http';
import { MockLanguageModelV3 } from 'ai/test';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { AT_THE_TERMINAL, answerRequest } from '../../src/inbox/requests/answers.js';
import { Requests } from '../../src/inbox/requests/requests.js';
import {
  AiApproval,
  AllowlistApproval,
  createProxy,
  DenyApproval,
  defineTool,
  ElicitationApproval,
  WebApproval,
  WebhookApproval,
} from '../../src/index.js';
import { openStore } from '../../src/store/store.js';
import { statusOf } from '../support/client.js';
import { tempFolder, until } from '../support/sandbox.js';

async function service(allow) {
  const body = JSON.stringify({ status: allow ? 'approved' : 'denied' });
  const server = createServer((_, response) => response.end(body)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, secret: `whsec_${'a'.repeat(32)}` };
}

function model(allow) {
  const content = [
    { type: 'text', text: JSON.stringify({ decision: allow ? 'allow' : 'deny', reason: 'So.' }) },
  ];
  const usage = { inputTokens: {}, outputTokens: {} };
  return new MockLanguageModelV3({
    doGenerate: { content, finishReason: { unified: 'stop' }, usage, warnings: [] },
  });
}

async function answerInInbox(home, allow) {
  const store = await openStore(`${home}/store.db`);
  const { id } = await until(async () => (await new Requests(store).live())[0]);
  await answerRequest(store, id, { allow }, AT_THE_TERMINAL);
  await store.close();
}

// The terminal strategy needs a terminal of its own, which test/e2e/waiting.test.ts gives it.
describe.each([
  ['AllowlistApproval', (allow, rules) => new AllowlistApproval({ tools: allow ? ['*'] : [], rules })],
  ['DenyApproval', (_, rules) => new DenyApproval({ rules })],
  ['ElicitationApproval', (_, rules) => new ElicitationApproval({ rules }), answerInInbox],
  ['WebApproval', (_, rules) => new WebApproval({ rules }), answerInInbox],
  ['AiApproval', (allow, rules) => new AiApproval({ model: model(allow), rules })],
  ['WebhookApproval', async (allow, rules) => new WebhookApproval({ ...(await service(allow)), rules })],
])('%s, with its own doApprove(),', (name, make, answer = undefined) => {
  test.each([true, false])(
    'runs a call once on a yes and never on a no (%s), and a deny rule beats both',
    async (allow) => {
      const home = tempFolder();
      vi.stubEnv('MCP_APPROVAL_PROXY_HOME', home);
      const runs = [];
      const proxy = await createProxy({
        strategy: await make(allow, [{ deny: '*', when: { n: { equals: 2 } } }]),
        tools: [defineTool({ name: 'count', run: ({ n }) => runs.push(n) })],
        config: { inbox: { port: 0, notify: false } },
      });
      onTestFinished(() => proxy.close());
      const [asked] = await Promise.all([proxy.registry.execute('count', { n: 1 }), answer?.(home, allow)]);
      const ruledOut = await proxy.registry.execute('count', { n: 2 });
      const mayRun = allow && name !== 'DenyApproval';
      expect([statusOf(asked), statusOf(ruledOut), runs]).toEqual([
        mayRun ? 'ran' : 'denied',
        'denied',
        mayRun ? [1] : [],
      ]);
    },
  );
});
