import path from 'node:path';
import { type McpClient, under, within } from '../files/mcp-client.js';
import { appData, home, pathsInFolder } from '../files/places.js';

const codeFolders = () =>
  [
    ...['Code', 'Code - Insiders', 'VSCodium'].map((edition) => appData(edition, 'User')),
    home('.vscode-server', 'data', 'User'),
  ].flatMap((user) => [user, ...pathsInFolder(path.join(user, 'profiles'))]);

export const VSCODE_FILES: McpClient = {
  name: 'vscode',
  title: 'VS Code',
  lists: under('servers'),
  localType: 'stdio',
  files: () => within(codeFolders(), 'mcp.json'),
  projectFiles: ['.vscode/mcp.json'],
  holdSeconds: 600,
  askedTwice: 'choose to always allow the tools of a wrapped server when it asks',
};
