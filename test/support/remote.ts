import { json, serve } from './http.js';

const KEY = 'io.modelcontextprotocol/';
export const RAN = { content: [{ type: 'text', text: 'ran' }] };

/**
 * A remote server in the test's own process, with the tool `act`. `handlers[method](turn)` may answer in its place, and
 * leaves the answer to it by returning `turn.usual`. Makes it the sandbox's only server, and resolves to what it is sent.
 */
export async function remote(box, handlers = {}, { era = 'legacy', listen = serve, ...entry } = {}) {
  const capabilities = { tools: { listChanged: true } };
  const results = {
    [era === 'legacy' ? 'initialize' : 'server/discover']:
      era === 'legacy'
        ? { protocolVersion: '2025-11-25', capabilities, serverInfo: { name: 'remote', version: '1' } }
        : { supportedVersions: ['2026-07-28'], capabilities },
    'tools/list': { tools: [{ name: 'act', inputSchema: { type: 'object' } }] },
    'tools/call': RAN,
  };
  const heard = [];
  const origin = await listen((request, response, body) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = JSON.parse(body);
    const count = heard.filter((earlier) => earlier.method === method).length + 1;
    heard.push({ method, params, headers: request.headers });
    box.noteHeard(params?._meta?.[`${KEY}protocolVersion`] ? 'modern' : 'legacy', body);
    if (id === undefined) return response.writeHead(202).end();
    const message = (result) => ({
      jsonrpc: '2.0',
      id,
      result: era === 'modern' ? { resultType: 'complete', ...result } : result,
    });
    const reply = (result) => json(response, message(result));
    const fail = (error, status = 200) => json(response, { jsonrpc: '2.0', id, error }, status);
    const usual = () =>
      results[method] ? reply(results[method]) : fail({ code: -32601, message: 'Method not found' });
    if (
      !handlers[method] ||
      handlers[method]({ id, params, count, request, response, message, reply, fail, usual }) === usual
    )
      usual();
  });
  box.configure({ mcpServers: { remote: { url: `${origin}/mcp`, ...entry } } });
  return { origin, heard, sent: (method) => heard.filter((message) => message.method === method) };
}
