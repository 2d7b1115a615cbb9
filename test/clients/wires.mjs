/** How each vendor's API carries tools, prompts, results and a streamed answer. An answer is `{ call }` or `{ text }`. */
const named = (type, fields) => ({ event: type, data: { type, ...fields } });
const textOf = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
const ofUser = (items) => items.filter(({ role }) => role === 'user');

const messages = {
  path: /\/messages$/,
  tools: ({ tools = [] }) => tools,
  prompts: ({ messages }) => ofUser(messages)[0],
  results: ({ messages }) =>
    messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === 'tool_result')
      .map(({ content }) => textOf(content)),
  events({ call, text }, id) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id, type: 'message', role: 'assistant', model: 'scripted', content: [], usage };
    const [content_block, delta] = call
      ? [
          { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.args) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text },
        ];
    return [
      named('message_start', { message }),
      named('content_block_start', { index: 0, content_block }),
      named('content_block_delta', { index: 0, delta }),
      named('content_block_stop', { index: 0 }),
      named('message_delta', { delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage }),
      named('message_stop'),
    ];
  },
};

const responses = {
  path: /\/responses$/,
  tools: ({ tools = [] }) =>
    tools.flatMap((tool) => tool.tools?.map((inner) => ({ ...inner, namespace: tool.name })) ?? tool),
  prompts: ({ input }) => ofUser(input),
  results: ({ input }) =>
    input.filter(({ type }) => type?.endsWith('_call_output')).map(({ output }) => textOf(output)),
  events({ call, text }, id) {
    const common = { call_id: `call_${id}`, name: call?.name, namespace: call?.namespace };
    const item = !call
      ? { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text }] }
      : typeof call.args === 'string'
        ? { type: 'custom_tool_call', ...common, input: call.args }
        : { type: 'function_call', ...common, arguments: JSON.stringify(call.args) };
    return [
      named('response.created', { response: { id } }),
      named('response.output_item.done', { item }),
      named('response.completed', { response: { id } }),
    ];
  },
};

const generateContent = {
  path: /:streamGenerateContent$/,
  tools: ({ tools = [] }) => tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations),
  prompts: ({ contents }) => ofUser(contents).flatMap(({ parts }) => parts.map(({ text }) => text)),
  results: ({ contents }) =>
    contents
      .flatMap(({ parts }) => parts)
      .flatMap(({ functionResponse }) => (functionResponse ? textOf(functionResponse.response) : [])),
  events({ call, text }) {
    const parts = [call ? { functionCall: { name: call.name, args: call.args } } : { text }];
    return [{ data: { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] } }];
  },
};

const chat = {
  path: /\/chat\/completions$/,
  tools: ({ tools = [] }) => tools.map((tool) => tool.function ?? tool.custom),
  prompts: ({ messages }) => ofUser(messages),
  results: ({ messages }) =>
    messages.filter(({ role }) => role === 'tool').map(({ content }) => textOf(content)),
  events({ call, text }, id) {
    const chunk = (choice) => ({
      data: { id, object: 'chat.completion.chunk', model: 'scripted', choices: [{ index: 0, ...choice }] },
    });
    const wanted = call && { name: call.name, arguments: JSON.stringify(call.args) };
    const said = call
      ? { tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: wanted }] }
      : { content: text };
    return [
      chunk({ delta: { role: 'assistant', ...said } }),
      chunk({ delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }),
      { data: '[DONE]' },
    ];
  },
};

export const WIRES = [messages, responses, generateContent, chat];

export const streamOf = (events) =>
  events.map(({ event, data }) => `${event ? `event: ${event}\n` : ''}data: ${textOf(data)}\n\n`).join('');
