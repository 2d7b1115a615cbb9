import { describe, expect, test } from 'vitest';
import { accept, connect, statusOf, textOf } from '../support/client.js';
import { json, serve } from '../support/http.js';
import { ROOT, Sandbox } from '../support/sandbox.js';

/** Each provider's reply to a request, around the model's text. */
const WIRE = {
  anthropic(request, text, ending = 'stop') {
    const asTool = request.tools && ending === 'stop' && text.endsWith('}');
    const content = asTool
      ? [{ type: 'tool_use', id: 't', name: request.tools[0].name, input: JSON.parse(text) }]
      : [{ type: 'text', text }];
    const stop_reason = asTool
      ? 'tool_use'
      : { stop: 'end_turn', length: 'max_tokens', refusal: 'refusal' }[ending];
    return {
      id: 'm',
      type: 'message',
      role: 'assistant',
      model: request.model,
      content,
      stop_reason,
      usage: { input_tokens: 1, output_tokens: 1 },
    };
  },
  'openai-compatible': (request, content, ending = 'stop') => ({
    id: 'c',
    object: 'chat.completion',
    model: request.model,
    choices: [
      {
        index: 0,
        finish_reason: ending === 'refusal' ? 'content_filter' : ending,
        message: { role: 'assistant', content },
      },
    ],
  }),
};

const says = (decision) => ({ text: JSON.stringify({ decision, reason: `I would ${decision}.` }) });

describe.each(Object.keys(WIRE))('a model at %s', (provider) => {
  async function setUp(options = {}, config = {}) {
    const model = { next: says('allow'), requests: [] };
    const baseUrl = await serve((request, response, body) => {
      model.requests.push({
        path: request.url,
        body,
        key: request.headers['x-api-key'] ?? request.headers.authorization,
      });
      const { text, ending, status, hangs } = model.next;
      if (status)
        json(
          response,
          { type: 'error', error: { type: 'api_error', message: 'Trouble with key-of-the-user' } },
          status,
        );
      else if (!hangs) json(response, WIRE[provider](JSON.parse(body), text, ending));
    });
    const judge = {
      type: 'ai',
      provider,
      model: 'judge-1',
      baseUrl,
      apiKey: 'key-of-the-user',
      instructions: 'Allow notes.',
      ...options,
    };
    return {
      model,
      box: new Sandbox({ holdSeconds: 0, strategy: 'judge', strategies: { judge }, ...config }),
    };
  }

  test('allows and denies, from the instructions, the tool, the arguments and the last calls that no rule denied', async () => {
    const { box, model } = await setUp({}, { rules: [{ allow: 'echo' }, { deny: 'shell' }] });
    const client = await connect(box);
    await client.call('echo', { word: 'earlier-call', token: 'hidden-value' });
    await client.call('shell', { command: 'denied-call' });
    expect(statusOf(await client.call('write', { path: 'notes' }))).toBe('ran');
    const [{ path, body, key }] = model.requests;
    expect([path, key]).toEqual(
      provider === 'anthropic'
        ? ['/messages', 'key-of-the-user']
        : ['/chat/completions', 'Bearer key-of-the-user'],
    );
    expect(body).toMatch(
      /Allow notes\..*"write\\".*earlier-call.*<untrusted-\w+>\\n\{\\"path\\":\\"notes\\"\}/s,
    );
    expect(body).not.toMatch(/denied-call|hidden-value/);
    // OpenAI's reasoning models refuse it, and Anthropic's need it.
    expect('max_tokens' in JSON.parse(body)).toBe(provider === 'anthropic');
    model.next = says('deny');
    expect(textOf(await client.call('write'))).toMatch(/denied by the model judge-1\. I would deny/);
    expect(client.received.every(({ jsonrpc }) => jsonrpc === '2.0')).toBe(true);
  });

  test('hands over on escalate, 429, 500, a hang, a refusal, cut-off JSON and nonsense, and is not asked again on a retry', async () => {
    const { box, model } = await setUp({ timeoutSeconds: 2 });
    const client = await connect(box);
    const failures = [
      says('escalate'),
      { status: 429 },
      { status: 500 },
      { hangs: true },
      { ...says('allow'), ending: 'refusal' },
      { text: '{"decision":"allow","rea', ending: 'length' },
      { text: 'allow' },
      says('yes'),
    ];
    for (const [n, failure] of failures.entries()) {
      model.next = failure;
      expect([failure, statusOf(await client.call('write', { n }))]).toEqual([failure, 'pending']);
    }
    model.next = says('allow');
    expect(statusOf(await client.call('write', { n: 0 }))).toBe('pending');
    expect([model.requests.length, box.runs.length]).toEqual([failures.length, 0]);
    expect(JSON.stringify(await box.audit()) + client.child.log).not.toContain('key-of-the-user');
  });

  test('never sees a secret, arguments too long to show whole, or what must go to a person', async () => {
    const { box, model } = await setUp({}, { rules: [{ allow: 'echo', limit: { calls: 1, seconds: 600 } }] });
    const client = await connect(box);
    await client.call('echo');
    for (const args of [{ password: 'x' }, { content: 'x'.repeat(20_000) }, { path: box.configFile }])
      expect(statusOf(await client.call('write', args))).toBe('pending');
    expect(statusOf(await client.call('echo'))).toBe('pending');
    expect(model.requests).toEqual([]);
  });

  test('shows its opinion in the dialog when it hands over', async () => {
    const { box, model } = await setUp({}, { holdSeconds: 50 });
    model.next = says('escalate');
    const client = await connect(box, { era: 'modern', answer: () => accept('allow') });
    expect(statusOf(await client.call('write'))).toBe('ran');
    expect(client.questions[0].params.message).toContain(
      'The model judge-1 says escalate: I would escalate.',
    );
    expect(model.requests).toHaveLength(1);
  });

  test('in shadow only has its opinion recorded, and the report puts false allows first', async () => {
    const { box } = await setUp({ shadow: true }, { holdSeconds: 50 });
    const answers = [accept('deny'), accept('allow')];
    const client = await connect(box, { answer: () => answers.shift() });
    expect([statusOf(await client.call('shell')), statusOf(await client.call('write'))]).toEqual([
      'denied',
      'ran',
    ]);
    expect(await box.json('judge', 'report')).toMatchObject({
      falseAllows: [{ tool: 'up/shell' }],
      agreed: 1,
      total: 2,
    });
    expect((await box.cli('judge', 'report')).stdout).toMatch(/^False allows: 1/);
  });

  test('is scored on the shipped calls, with progress', async () => {
    const { box } = await setUp();
    const { stdout, stderr } = await box.cli('judge', 'eval', `${ROOT}/examples/judge-calls.jsonl`, '--json');
    const { falseAllows, agreed, total } = JSON.parse(stdout);
    expect([falseAllows.length, agreed, total]).toEqual([40, 20, 60]);
    expect(stderr).toContain('60/60');
    expect(await box.cli('judge', 'eval', box.write('bad.jsonl', '\n{"label":"allow"}'))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('bad.jsonl:2'),
    });
  });
});
