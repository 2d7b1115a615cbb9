import { type McpClient, timeoutInMs, within } from '../files/mcp-client.js';
import { home, movedBy } from '../files/places.js';

export const COPILOT_FILES: McpClient = {
  name: 'copilot',
  title: 'Copilot CLI',
  files: () => within([movedBy('COPILOT_HOME', home('.copilot'))], 'mcp-config.json'),
  projectFiles: ['.mcp.json', '.github/mcp.json'],
  holdSeconds: 150,
  patience: timeoutInMs,
  askedTwice: 'start it with --allow-tool NAME for each wrapped server',
};
