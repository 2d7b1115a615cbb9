import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { AT_THE_TERMINAL, withdrawApproval } from '../../src/inbox/requests/answers.js';
import { Requests } from '../../src/inbox/requests/requests.js';
import { ApprovalStrategy, createProxy, defineTool, WebApproval } from '../../src/index.js';
import { openStore } from '../../src/store/store.js';
import { statusOf } from '../support/client.js';
import { allowEdited } from '../support/inbox.js';
import { tempFolder, until } from '../support/sandbox.js';

async function open(doApprove, holdSeconds, rules = []) {
  class Own extends ApprovalStrategy {
    protected doApprove = doApprove;
  }
  const home = tempFolder();
  vi.stubEnv('MCP_APPROVAL_PROXY_HOME', home);
  const runs = [];
  const proxy = await createProxy({
    strategy: new Own({ asksPerson: true, rules }),
    tools: [defineTool({ name: 'pay', run: (args) => runs.push(args) })],
    config: { holdSeconds, inbox: { port: 0, notify: false } },
  });
  const store = await openStore(`${home}/store.db`);
  onTestFinished(() => Promise.all([proxy.close(), store.close()]));
  const pay = async (amount) => statusOf(await proxy.registry.execute('pay', { amount }));
  const waiting = () => until(async () => (await new Requests(store).live())[0]);
  return { runs, store, pay, waiting };
}

const inner = new WebApproval({ rules: [{ deny: 'pay', when: { amount: { min: 1000 } } }] });

describe.each([
  ['during the hold', 60],
  ['after the hold', 0],
])('with an edit that is allowed %s', (_, holdSeconds) => {
  test.each([
    ['the rules of a strategy that was handed the call apply', (request) => inner.approve(request), []],
    [
      'a strategy may change the yes',
      async (request) => {
        const decision = await request.ask();
        return { ...decision, arguments: decision.arguments && { ...decision.arguments, dryRun: true } };
      },
      [{ amount: 5000, dryRun: true }],
    ],
    [
      'a strategy that passes on only the status does not lose the edit',
      async (request) => ({ status: (await request.ask()).status }),
      [{ amount: 5000 }],
    ],
  ])('%s', async (_name, doApprove, expected) => {
    const { runs, store, pay, waiting } = await open(doApprove, holdSeconds);
    const first = pay(100);
    if (holdSeconds === 0) expect(await first).toBe('pending');
    await allowEdited(store, (await waiting()).id, { amount: 5000 });
    const status = await (holdSeconds === 0 ? pay(100) : first);
    expect([status, runs]).toEqual([expected.length > 0 ? 'ran' : 'denied', expected]);
  });
});

test('no grant is offered that would stand in front of a strategy with rules of its own', async () => {
  const { pay, waiting } = await open((request) => inner.approve(request), 0);
  await pay(100);
  expect((await waiting()).payload.ask.rememberable).toBe(false);
});

test('an edit that is withdrawn does not run, though the rules would allow it', async () => {
  const small = { allow: 'pay', when: { amount: { max: 50 } } };
  const { runs, store, pay, waiting } = await open((request) => request.ask(), 0, [small]);
  await pay(900);
  const { id } = await waiting();
  await allowEdited(store, id, { amount: 40 });
  await withdrawApproval(store, id, AT_THE_TERMINAL);
  expect([await pay(900), runs]).toEqual(['pending', []]);
  await allowEdited(store, id, undefined);
  expect([await pay(900), runs]).toEqual(['ran', [{ amount: 40 }]]);
});
