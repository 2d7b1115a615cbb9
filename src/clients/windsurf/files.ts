import type { McpClient } from '../files/mcp-client.js';
import { home } from '../files/places.js';

export const WINDSURF_FILES: McpClient = {
  name: 'windsurf',
  title: 'Windsurf',
  files: () => [home('.codeium', 'windsurf', 'mcp_config.json')],
  holdSeconds: 50,
  askedTwice: "let it run the wrapped servers' tools without asking",
};
