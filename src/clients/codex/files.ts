import { type McpClient, seconds, under, within } from '../files/mcp-client.js';
import { codexHome } from './rules.js';

export const CODEX_FILES: McpClient = {
  name: 'codex',
  title: 'Codex',
  format: 'toml',
  lists: under('mcp_servers'),
  files: () => within([codexHome()], 'config.toml'),
  projectFiles: ['.codex/config.toml'],
  holdSeconds: 240,
  patience: (entry) => seconds(entry.tool_timeout_sec),
  // Without it, `codex exec` goes on without a server that is slow to start.
  extras: { required: true },
  askedTwice: 'set default_tools_approval_mode = "approve" on each wrapped server',
};
