import { type McpClient, timeoutInMs, within } from '../files/mcp-client.js';
import { home, movedBy } from '../files/places.js';

export const GEMINI_FILES: McpClient = {
  name: 'gemini',
  title: 'Gemini CLI',
  files: () => within([movedBy('GEMINI_CLI_HOME', home())], '.gemini/settings.json'),
  projectFiles: ['.gemini/settings.json'],
  holdSeconds: 540,
  patience: timeoutInMs,
  askedTwice: 'set "trust": true on each wrapped server',
};
