// Valid input for the fuzz tests to start from.
const KEY = 'io.modelcontextprotocol/';
const rpc = (message: object) => ({ jsonrpc: '2.0', ...message });

export const CONFIGS = [
  {
    mcpServers: {
      a: { command: './x', args: ['~/y', 1], env: { A: 'b' }, cwd: 'c', baseDir: '~', timeoutSeconds: 1 },
      b: { url: 'https://a.test', headers: { A: 'b' }, type: 'sse', prefix: true, protocol: 'auto' },
    },
    store: 'store.db',
    holdSeconds: 1,
    inbox: { port: 1, host: '127.0.0.1', publicUrl: 'https://a.test' },
    auth: { tokens: true, jwt: { issuer: 'https://a.test', audience: 'b' } },
  },
  {
    strategy: 'model',
    strategies: {
      model: {
        type: 'ai',
        provider: 'openai-compatible',
        model: 'm',
        baseUrl: 'https://a.test',
        escalateTo: 'hook',
      },
      hook: { type: 'webhook', url: 'https://a.test', secret: `whsec_${'A'.repeat(44)}` },
      ci: { type: 'allowlist', tools: ['a/*'] },
      tty: { type: 'terminal', maxAttempts: 2 },
    },
    rules: [{ ask: 'a/b', via: 'ci', approvers: ['x', 'y'], quorum: 2, callers: 'c', remember: false }],
  },
  ...[
    [{ within: ['/a', 'b'] }, '/a/x'],
    [{ glob: '/**/{a,b}.[ch]' }, '/x/a.c'],
    [{ host: '*.a.test' }, 'https://b.a.test/c'],
    [{ command: 'git status' }, 'git status -s'],
    [{ sql: 'read' }, 'select 1'],
    [{ matches: '[a-c]+' }, 'abc'],
    [{ min: 1, max: 3, not: { oneOf: [3] } }, 2],
    [{ equals: { a: 1 }, present: true }, { a: 1 }],
  ].map(([condition, p]) => ({
    rules: [{ allow: ['a/*'], when: { 'p|q.r': condition }, examples: { match: [{ p }], noMatch: [{}] } }],
  })),
];

export function clientMessages(era: string): object[] {
  const capabilities = { elicitation: { form: {} }, roots: {} };
  const clientInfo = { name: 'test-client', version: '1' };
  const envelope = {
    [`${KEY}protocolVersion`]: '2026-07-28',
    [`${KEY}clientCapabilities`]: capabilities,
    [`${KEY}clientInfo`]: clientInfo,
    [`${KEY}logLevel`]: 'debug',
  };
  const _meta = { progressToken: 'p', ...(era === 'modern' && envelope) };
  const request = (method: string, params = {}) => rpc({ id: method, method, params: { ...params, _meta } });
  const allow = { action: 'accept', content: { decision: 'allow' } };
  return [
    request('tools/call', { name: 'echo', arguments: { a: ['b'] } }),
    request('tools/call', { name: 'shell', arguments: { command: 'ls', cwd: 'a' } }),
    request('tools/call', { name: 'write', arguments: { path: 'a', content: 'b' } }),
    request('tools/call', { name: 'write', requestState: 'a', inputResponses: { approval: allow } }),
    request('tools/call', { name: 'resume_approval', arguments: { requestId: 'a' } }),
    request('tools/list', { cursor: '1' }),
    request('prompts/get', { name: 'greet', arguments: {} }),
    request('resources/read', { uri: 'test://up/one' }),
    request('completion/complete', { ref: { type: 'ref/prompt', name: 'greet' }, argument: { name: 'a' } }),
    request('tasks/get', { taskId: 'a' }),
    rpc({ method: 'notifications/cancelled', params: { requestId: 'tools/call', reason: 'a' } }),
    rpc({ method: 'notifications/progress', params: { progressToken: 'p', progress: 1 } }),
    rpc({ id: 'a', result: allow }),
    rpc({ id: 'a', error: { code: 1, message: 'a' } }),
    ...(era === 'modern'
      ? [request('subscriptions/listen', { notifications: { resourceSubscriptions: ['test://up/one'] } })]
      : [
          request('resources/subscribe', { uri: 'test://up/one' }),
          request('logging/setLevel', { level: 'info' }),
        ]),
  ];
}

const question = {
  method: 'elicitation/create',
  params: { message: 'a', requestedSchema: { type: 'object' } },
};

export const UPSTREAM_MESSAGES = [
  rpc({ id: 'OPEN', result: { content: [{ type: 'text', text: 'a' }], isError: false, _meta: { a: 1 } } }),
  rpc({
    id: 'OPEN',
    result: { resultType: 'input_required', inputRequests: { question }, requestState: 'a' },
  }),
  rpc({ id: 'OPEN', result: { task: { taskId: 'a', status: 'working' } } }),
  rpc({ id: 'OPEN', error: { code: -32002, message: 'a', data: { a: 1 } } }),
  rpc({ id: 'a', ...question }),
  rpc({ id: 'b', method: 'roots/list' }),
  rpc({ method: 'notifications/progress', params: { progressToken: 'p', progress: 1, total: 2 } }),
  rpc({ method: 'notifications/message', params: { level: 'error', data: 'a', _meta: { a: 1 } } }),
  rpc({ method: 'notifications/cancelled', params: { requestId: 'a', reason: 'a' } }),
  rpc({ method: 'notifications/resources/updated', params: { uri: 'test://up/one' } }),
  rpc({ method: 'notifications/tools/list_changed', params: {} }),
];
