// An MCP server that runs a line in bash, and gives all that it prints however it ends: losses-server.mjs FOLDER TMPDIR
import { spawnSync } from 'node:child_process';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod';

const [cwd, TMPDIR] = process.argv.slice(2);
const server = new McpServer({ name: 'shell', version: '1' });
server.registerTool('run', { inputSchema: { command: z.string() } }, ({ command }) => {
  const options = { cwd, env: { ...process.env, TMPDIR }, encoding: 'latin1', input: '', timeout: 30_000 };
  const { stdout, stderr } = spawnSync('bash', ['-c', command], options);
  return { content: [{ type: 'text', text: `${stdout}${stderr}`.replaceAll('\0', '') }] };
});
await server.connect(new StdioServerTransport());
