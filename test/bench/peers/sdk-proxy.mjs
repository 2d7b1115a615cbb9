// A plain proxy on the official SDK: no rules and no record.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

const [command, ...args] = process.argv.slice(2);
const about = { name: 'plain', version: '1' };
const client = new Client(about);
await client.connect(new StdioClientTransport({ command, args }));

const server = new Server(about, { capabilities: { tools: {} } });
for (const method of ['tools/list', 'tools/call'])
  server.setRequestHandler(method, ({ params }) => client.request({ method, params }));
process.stdin.on('end', () => client.close());
await server.connect(new StdioServerTransport());
