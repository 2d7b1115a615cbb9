import { tool as aiTool, generateText } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { clock } from '../../src/base/time.js';
import {
  AllowlistApproval,
  ApprovalStrategy,
  createProxy,
  DenyApproval,
  defineTool,
  RefusalError,
  ToolRegistry,
  WebApproval,
} from '../../src/index.js';
import { statusOf, textOf } from '../support/client.js';
import { Sandbox } from '../support/sandbox.js';

class Answers extends ApprovalStrategy {
  constructor(answer, options = {}) {
    super(options);
    this.doApprove = answer;
  }
}
const yes = async () => ({ status: 'approved' });
const echo = (input = undefined) => defineTool({ name: 'deploy', input, run: (value) => value });
const registryOf = (strategy, tool = echo()) => new ToolRegistry({ strategy }).register(tool);

async function proxyWith(strategy, config = {}) {
  const box = new Sandbox();
  vi.stubEnv('MCP_APPROVAL_PROXY_HOME', box.state);
  const proxy = await createProxy({
    strategy,
    tools: [echo()],
    config: { inbox: { port: 0, notify: false }, ...config },
  });
  onTestFinished(() => proxy.close());
  return { box, registry: proxy.registry };
}

test.each([
  ['tidies', z.object({ env: z.string().trim().toLowerCase() }), { env: ' Prod' }],
  ['renames', z.object({ stage: z.string() }).transform(({ stage }) => ({ env: stage })), { stage: 'prod' }],
  ['fills in', z.object({ env: z.string().catch('prod') }), { env: 7 }],
  ['drops', z.object({ env: z.string() }).transform(({ env }) => ({ where: env })), { env: 'prod' }],
])('a deny rule holds where the schema %s an argument', async (_, input, args) => {
  const strategy = new DenyApproval({
    default: 'allow',
    rules: [{ deny: 'deploy', when: { env: { equals: 'prod' } } }],
  });
  expect(statusOf(await registryOf(strategy, echo(input)).execute('deploy', args))).toBe('denied');
});

test('the value that was judged runs, and a transform is applied once, also to an edit', async () => {
  let parses = 0;
  const input = z.object({
    n: z.number().transform((n) => n * 100),
    nth: z.number().default(() => ++parses),
  });
  const tool = echo(input);
  parses = 0;
  const first = new DenyApproval({
    rules: [{ allow: 'deploy', when: { n: { equals: 200 }, nth: { equals: 1 } } }],
  });
  expect(textOf(await registryOf(first, tool).execute('deploy', { n: 2 }))).toBe('{"n":200,"nth":1}');
  const editing = new Answers(async (request) => ({
    status: 'approved',
    arguments: { ...request.arguments, nth: 0 },
  }));
  expect((await registryOf(editing, echo(input)).execute('deploy', { n: 2 })).content[0].text).toBe(
    '{"n":200,"nth":0}',
  );
});

test('a mistyped option throws, and suggests the key', async () => {
  expect(() => new DenyApproval({ autoApproveIfNoRules: true, denyTool: ['a'] })).toThrow(
    'Did you mean "denyTools"?',
  );
  expect(() => new Answers(yes, { requireApprovalTool: ['a'] })).toThrow(
    'Did you mean "requireApprovalTools"?',
  );
  expect(() => new AllowlistApproval({ allow: ['a'] })).toThrow('no option "allow"');
  expect(() => defineTool({ name: 'a', inputSchema: {}, run() {} })).toThrow('Did you mean "input"?');
  await expect(createProxy({ confg: {} })).rejects.toThrow('Did you mean "config"?');
  expect(() => new Answers(yes, { channel: '#ops', roles: ['lead'] })).not.toThrow();
});

test('a subclass may name its own members anything', async () => {
  class Mine extends AllowlistApproval {
    judge = 'a';
    demand = 'b';
    label = 7;
    consult() {}
    standIn() {}
  }
  const registry = registryOf(
    new Mine({ tools: ['*'], rules: [{ deny: '*', when: { a: { present: true } } }] }),
  );
  expect([
    statusOf(await registry.execute('deploy')),
    statusOf(await registry.execute('deploy', { a: 1 })),
  ]).toEqual(['ran', 'denied']);
});

test("a strategy may hand over to another's approve(), whose own rules apply, and a circle is refused", async () => {
  const inbox = new WebApproval({ rules: [{ deny: '*', when: { env: { equals: 'prod' } } }] });
  const { box, registry } = await proxyWith(new Answers((request) => inbox.approve(request)));
  expect(statusOf(await registry.execute('deploy', { env: 'prod' }))).toBe('denied');
  const held = registry.execute('deploy', { env: 'test' });
  await box.approveNext();
  expect(textOf(await held)).toBe('{"env":"test"}');
  const circle = new Answers((request) => circle.approve(request));
  expect(textOf(await registryOf(circle).execute('deploy'))).toContain('keep handing');
});

test('only a strategy that says it asks a person answers what a deny rule may forbid', async () => {
  const rules = [{ deny: '*', when: { path: { glob: '**/.env' } }, doubt: 'ask' }];
  const statusWith = async (options) =>
    statusOf(
      await registryOf(new Answers(yes, { rules, ...options })).execute('deploy', { path: 'relative' }),
    );
  expect([await statusWith({}), await statusWith({ asksPerson: true })]).toEqual(['denied', 'ran']);
});

test('a plain JSON Schema is listed as it is, and validates', async () => {
  const input = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
  const registry = registryOf(new Answers(yes), echo(input));
  expect(registry.list()[0].inputSchema).toEqual(input);
  expect(textOf(await registry.execute('deploy', { n: 'x' }))).toContain('n: Must be a whole number');
  expect(textOf(await registry.execute('deploy', { n: 1 }))).toBe('{"n":1}');
});

test("a guarded function returns its own value or rejects, in the ai package's loop too", async () => {
  const paid = [];
  const strategy = new DenyApproval({ rules: [{ allow: 'pay', when: { euros: { max: 50 } } }] });
  const pay = new ToolRegistry({ strategy }).guard(
    'pay',
    ({ euros }) => paid.push(euros) && new Map([['paid', euros]]),
  );
  expect(await pay({ euros: 5 })).toEqual(new Map([['paid', 5]]));
  await expect(pay({ euros: 51 })).rejects.toSatisfy(
    (error) => error instanceof RefusalError && error.status === 'denied',
  );

  const content = [7, 900].map((euros) => ({
    type: 'tool-call',
    toolCallId: `${euros}`,
    toolName: 'pay',
    input: JSON.stringify({ euros }),
  }));
  const model = new MockLanguageModelV3({
    doGenerate: {
      content,
      finishReason: { unified: 'tool-calls' },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    },
  });
  await generateText({
    model,
    prompt: 'Pay',
    tools: { pay: aiTool({ inputSchema: z.object({ euros: z.number() }), execute: pay }) },
  });
  expect(paid).toEqual([5, 7]);
});

test("a program's own tools have the inbox and the record with no MCP, and an approval lapses by the clock", async () => {
  const { box, registry } = await proxyWith(undefined, { holdSeconds: 0 });
  const pay = registry.guard('pay', ({ euros }) => euros, { caller: 'me' });
  await expect(pay({ euros: 1 })).rejects.toMatchObject({
    status: 'pending',
    requestId: expect.any(String),
    message: expect.not.stringContaining('resume_approval'),
  });
  await box.approveNext();
  expect(await pay({ euros: 1 })).toBe(1);
  expect(await box.audit()).toContainEqual(
    expect.objectContaining({ tool: 'pay', caller: 'me', status: 'approved' }),
  );

  await pay({ euros: 2 }).catch(() => {});
  await box.approveNext();
  const now = vi.spyOn(clock, 'now').mockReturnValue(Date.now() + 901_000);
  onTestFinished(() => now.mockRestore());
  await expect(pay({ euros: 2 })).rejects.toMatchObject({ status: 'pending' });
});
