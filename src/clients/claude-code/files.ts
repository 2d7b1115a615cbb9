import path from 'node:path';
import { asObject } from '../../base/json/values.js';
import { type McpClient, timeoutInMs, within } from '../files/mcp-client.js';
import { home, movedBy } from '../files/places.js';

export const CLAUDE_CODE_FILES: McpClient = {
  name: 'claude-code',
  title: 'Claude Code',
  files: () => within([movedBy('CLAUDE_CONFIG_DIR', home())], '.claude.json'),
  projectFiles: ['.mcp.json'],
  lists: ({ projects }) => [
    ['mcpServers'],
    ...Object.keys(asObject(projects)).map((folder) => ['projects', folder, 'mcpServers']),
  ],
  privateList: (project) => ['projects', project.replaceAll(path.sep, '/'), 'mcpServers'],
  holdSeconds: 600,
  patience: timeoutInMs,
  askedTwice: 'add "mcp__NAME" for each wrapped server to permissions.allow in its settings',
};
