import { fromMs, type McpClient, seconds, under, within } from '../files/mcp-client.js';
import { appData, xdg } from '../files/places.js';

export const ZED_FILES: McpClient = {
  name: 'zed',
  title: 'Zed',
  lists: under('context_servers'),
  files: () => within([process.platform === 'win32' ? appData('Zed') : xdg('zed')], 'settings.json'),
  projectFiles: ['.zed/settings.json'],
  holdSeconds: 50,
  // Older versions counted milliseconds. Of a large number, that is the shorter reading.
  patience: ({ timeout }, root) =>
    (Number(timeout) >= 1000 ? fromMs(timeout) : seconds(timeout)) ?? seconds(root.context_server_timeout),
  askedTwice: "choose to always allow a wrapped server's tool when it asks",
};
