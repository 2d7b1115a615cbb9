// An upstream that does as little as a server can. Arguments: how many tools, and how long it takes to start.
import { onLines } from './lines.mjs';

const [toolCount = 1, delayMs = 0] = process.argv.slice(2).map(Number);
const string = { type: 'string' };
const tools = Array.from({ length: toolCount }, (_, index) => ({
  name: index === 0 ? 'echo' : `tool_${index}`,
  description: 'Returns its message, or that many bytes of text.',
  inputSchema: { type: 'object', properties: { message: string, path: string, bytes: { type: 'number' } } },
}));

const LINE = 'A line of a "text" file, with quotes and an end, as results have.\n';
const filler = (bytes) => LINE.repeat(bytes / LINE.length);
const answers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'echo', version: '1' },
  }),
  'tools/list': () => ({ tools }),
  'tools/call': ({ arguments: { message, bytes } }) => ({
    content: [{ type: 'text', text: bytes ? filler(bytes) : message }],
  }),
};

function reply(line) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return '';
  const body = answers[method]
    ? { result: answers[method](params) }
    : { error: { code: -32601, message: 'Method not found' } };
  return `${JSON.stringify({ jsonrpc: '2.0', id, ...body })}\n`;
}

const serve = () => onLines(process.stdin, (lines) => process.stdout.write(lines.map(reply).join('')));
if (delayMs) setTimeout(serve, delayMs);
else serve();
