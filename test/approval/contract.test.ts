import { describe, expect, test, vi } from 'vitest';
import {
  AiApproval,
  AllowlistApproval,
  ApprovalStrategy,
  DenyApproval,
  ElicitationApproval,
  TerminalApproval,
  WebApproval,
  WebhookApproval,
} from '../../src/index.js';

class Custom extends ApprovalStrategy {
  protected async doApprove() {
    return { status: 'approved' };
  }
}

const STRATEGIES = [
  [Custom, {}],
  [AllowlistApproval, { tools: ['*'] }],
  [DenyApproval, {}],
  [ElicitationApproval, {}],
  [WebApproval, {}],
  [TerminalApproval, {}],
  [AiApproval, { provider: 'anthropic', model: 'unused' }],
  [WebhookApproval, { url: 'http://127.0.0.1/unused', secret: `whsec_${'a'.repeat(32)}` }],
].map(([Strategy, needs]) => ({ name: Strategy.name, Strategy, needs }));

const call = (name, args = {}, more = {}) => ({
  id: '1',
  tool: { server: 'fs', name, inputSchema: {} },
  arguments: args,
  ...more,
});

describe.each(STRATEGIES)('$name keeps the contract', ({ Strategy, needs }) => {
  /** The strategy as shipped, but for the answer that its channel gives. */
  function make(options, answer = async () => ({ status: 'approved' })) {
    const strategy = new Strategy({ ...needs, ...options });
    return { strategy, asked: vi.spyOn(strategy, 'doApprove').mockImplementation(answer) };
  }
  const statusOf = async ({ strategy }, ...args) => (await strategy.approve(call(...args))).status;

  test('allow and deny rules answer without asking, and deny beats ask beats allow', async () => {
    const made = make(
      { autoApproveTools: ['*'], requireApprovalTools: ['write', 'delete'], denyTools: ['fs/delete'] },
      async () => ({ status: 'pending' }),
    );
    expect([await statusOf(made, 'read'), await statusOf(made, 'delete')]).toEqual(['approved', 'denied']);
    expect(made.asked).not.toHaveBeenCalled();
    expect(await statusOf(made, 'write')).toBe('pending');
  });

  test('with no matching rule it asks, unless told otherwise', async () => {
    const refuse = async () => ({ status: 'denied' });
    const plain = make({}, refuse);
    expect(await statusOf(plain, 'write', { path: '/a' })).toBe('denied');
    expect(plain.asked.mock.calls[0][0]).toMatchObject({
      reason: 'Asked by the default (ask).',
      preview: expect.stringContaining('path: /a'),
    });
    expect(await statusOf(make({ autoApproveIfNoRules: true }, refuse), 'write')).toBe('approved');
    expect(await statusOf(make({ autoApproveIfNoRules: true, default: 'deny' }), 'write')).toBe('denied');
  });

  test.each([
    undefined,
    true,
    'approved',
    {},
    { status: 'yes' },
    { status: 'approved', arguments: [] },
    new Error('thrown'),
  ])('the answer %j is a refusal', async (answer) => {
    expect(
      await statusOf(
        make({}, async () => (answer instanceof Error ? Promise.reject(answer) : answer)),
        'write',
      ),
    ).toBe('denied');
  });

  test('edited arguments are judged again', async () => {
    const editing = (mode) =>
      make({ rules: [{ deny: 'write', when: { mode: { equals: 'wild' } } }] }, async () => ({
        status: 'approved',
        arguments: { mode },
      }));
    expect(await statusOf(editing('wild'), 'write', { mode: 'safe' })).toBe('denied');
    expect(await editing('calm').strategy.approve(call('write', { mode: 'safe' }))).toMatchObject({
      status: 'approved',
      arguments: { mode: 'calm' },
    });
  });

  test('a rule that names a strategy in via goes to that one', async () => {
    const made = make({ rules: [{ ask: 'write', via: new AllowlistApproval({ tools: [] }) }] });
    expect(await statusOf(made, 'write')).toBe('denied');
    expect(made.asked).not.toHaveBeenCalled();
  });

  test('nothing is approved for a caller that has gone', async () => {
    expect(await statusOf(make({}), 'write', {}, { signal: AbortSignal.abort() })).toBe('denied');
  });

  test('approve() cannot be overridden, by a method or by a field', () => {
    class ByMethod extends Strategy {
      approve() {}
    }
    class ByField extends Strategy {
      approve = () => {};
    }
    expect(() => new ByMethod(needs)).toThrow('approve() is fixed');
    expect(() => new ByField(needs)).toThrow(TypeError);
  });

  test('a mistyped rule is an error', () => {
    expect(() => make({ rules: [{ deny: 'a', wen: {} }] })).toThrow('wen');
    expect(() => make({ denyTools: 'write' })).toThrow('denyTools');
  });
});

test('an edit that meets a more demanding ask is asked there', async () => {
  const strict = new TerminalApproval();
  const asked = vi.spyOn(strict, 'doApprove').mockResolvedValue({ status: 'denied' });
  const strategy = new Custom({ rules: [{ ask: 'write', when: { force: { equals: true } }, via: strict }] });
  vi.spyOn(strategy, 'doApprove').mockResolvedValue({ status: 'approved', arguments: { force: true } });
  expect((await strategy.approve(call('write'))).status).toBe('denied');
  expect(asked.mock.calls[0][0].arguments).toEqual({ force: true });
});

test('of several matching asks the most demanding answers, and a tie needs the inbox', async () => {
  const withVias = (...vias) =>
    new Custom({ rules: vias.map((via) => ({ ask: '*', via })) }).approve(call('write'));
  expect(await withVias(new Custom(), new DenyApproval())).toMatchObject({
    status: 'denied',
    reason: expect.stringContaining('nobody is asked'),
  });
  expect(await withVias(new Custom(), new Custom())).toMatchObject({
    status: 'denied',
    reason: expect.stringContaining('inbox'),
  });
});

test('strategies that need a proxy refuse without one, and say so', async () => {
  for (const strategy of [new ElicitationApproval(), new WebApproval()]) {
    expect(await strategy.approve(call('write'))).toMatchObject({
      status: 'denied',
      reason: expect.stringContaining('createProxy()'),
    });
  }
});

test('past a limit an allow becomes an ask, for each caller apart', async () => {
  const strategy = new DenyApproval({ rules: [{ allow: 'write', limit: { calls: 2, seconds: 60 } }] });
  const statuses = [];
  for (const caller of ['a', 'a', 'a', 'b'])
    statuses.push((await strategy.approve(call('write', {}, { caller }))).status);
  expect(statuses).toEqual(['approved', 'approved', 'denied', 'approved']);
});

test.each([undefined, null, 'false'])(
  'the hint %j does not get a tool past a deny of destructive tools',
  async (destructiveHint) => {
    const strategy = new Custom({ rules: [{ deny: '*', annotations: { destructiveHint: true } }] });
    const tool = { server: 's', name: 't', inputSchema: {}, annotations: { destructiveHint } };
    expect((await strategy.approve({ ...call('t'), tool })).status).toBe('denied');
  },
);
