import type { McpClient } from '../files/mcp-client.js';
import { home } from '../files/places.js';

export const CURSOR_FILES: McpClient = {
  name: 'cursor',
  title: 'Cursor',
  files: () => [home('.cursor', 'mcp.json')],
  projectFiles: ['.cursor/mcp.json'],
  holdSeconds: 50,
  askedTwice: "add the wrapped servers' tools to its MCP allowlist",
};
