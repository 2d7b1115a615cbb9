import { readFileSync } from 'node:fs';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { trace } from '@opentelemetry/api';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import * as library from '../../src/index.js';
import { statusOf, textOf } from '../support/client.js';
import { ROOT, Sandbox } from '../support/sandbox.js';

test('the exports are these, and each is kept for good', () => {
  expect(Object.keys(library).sort()).toEqual([
    'AiApproval',
    'AllowlistApproval',
    'ApprovalStrategy',
    'DenyApproval',
    'ElicitationApproval',
    'RefusalError',
    'TerminalApproval',
    'ToolRegistry',
    'WebApproval',
    'WebhookApproval',
    'createProxy',
    'defineTool',
    'tool',
  ]);
  const types = readFileSync(`${ROOT}/src/index.ts`, 'utf8')
    .match(/export type \{[^}]*\}|type \w+/g)
    .join()
    .match(/\b[A-Z]\w+/g);
  expect(types.sort()).toEqual([
    'AiApprovalOptions',
    'ApprovalProxy',
    'ApprovalRequest',
    'Channel',
    'Decision',
    'ProxyOptions',
    'Rule',
    'ServerSource',
    'StrategyOptions',
    'StrategyTraits',
    'Tool',
    'ToolCall',
    'ToolContext',
    'ToolDefinition',
    'ToolOptions',
    'ToolResult',
  ]);
});

async function embed(box, options) {
  vi.stubEnv('MCP_APPROVAL_PROXY_HOME', box.state);
  vi.stubEnv('MCP_APPROVAL_PROXY_LOG', 'silent');
  const proxy = await library.createProxy({ config: box.config, ...options });
  onTestFinished(() => proxy.close());
  const [near, far] = InMemoryTransport.createLinkedPair();
  await proxy.connect(far);
  const client = new Client({ name: 'embedded', version: '1' });
  await client.connect(near);
  return client;
}

test("createProxy serves local and upstream tools through one gate, with the strategy's rules and the config's", async () => {
  const box = new Sandbox({ rules: [{ deny: 'up/shell' }] });
  const double = library.defineTool({
    name: 'double',
    input: z.object({ n: z.number() }),
    run: ({ n }) => n * 2,
  });
  const client = await embed(box, {
    tools: [double],
    strategy: new library.AllowlistApproval({ tools: ['local/*'], autoApproveTools: ['echo', 'shell'] }),
  });
  const call = (name) => client.callTool({ name, arguments: { n: 4 } });
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['double', 'echo']),
  );
  expect(textOf(await call('double'))).toBe('8');
  expect((await Promise.all(['echo', 'shell', 'write'].map(call))).map(statusOf)).toEqual([
    'ran',
    'denied',
    'denied',
  ]);
  expect((await box.audit('--tool', 'local/double'))[0]).toMatchObject({
    status: 'approved',
    by: 'the allowlist',
  });
  await expect(library.createProxy({ tools: [double, double] })).rejects.toThrow('already registered');
});

test("a call's span continues the traceparent in its _meta", async () => {
  const spans = [];
  const startActiveSpan = (name, { attributes }, parent, run) => {
    const span = {
      name,
      attributes,
      parent: trace.getSpanContext(parent),
      setAttributes: (more) => Object.assign(attributes, more),
      setStatus: () => span,
      end: () => spans.push(span),
    };
    return run(span);
  };
  trace.setGlobalTracerProvider({ getTracer: () => ({ startActiveSpan }) });
  onTestFinished(() => trace.disable());
  const client = await embed(new Sandbox({ default: 'allow' }));
  const [traceId, spanId] = ['a'.repeat(32), 'b'.repeat(16)];
  await client.callTool({
    name: 'echo',
    arguments: {},
    _meta: { traceparent: `00-${traceId}-${spanId}-01` },
  });
  expect(spans).toMatchObject([
    {
      name: 'tools/call echo',
      parent: { traceId, spanId },
      attributes: { 'mcp.approval.status': 'approved' },
    },
  ]);
});
