import { asList, asObject, omit } from '../../base/json/values.js';
import { type Dialect, fromMs, type McpClient, within } from '../files/mcp-client.js';
import { home, movedBy, xdg } from '../files/places.js';

const DIALECT: Dialect = {
  read(entry) {
    if (typeof entry.type !== 'string') return undefined;
    const [command, ...args] = asList(entry.command);
    return {
      ...omit(entry, 'environment'),
      ...(command !== undefined && { command, args }),
      ...(entry.environment !== undefined && { env: entry.environment }),
    };
  },
  write: (entry) => ({
    ...omit(entry, 'args', 'env'),
    ...(entry.command !== undefined && { command: [entry.command, ...asList(entry.args)] }),
    ...(entry.env !== undefined && { environment: entry.env }),
  }),
};

const NAMES = ['opencode.json', 'opencode.jsonc'];

export const OPENCODE_FILES: McpClient = {
  name: 'opencode',
  title: 'opencode',
  // Version 2 keeps them a level further down.
  lists: () => [['mcp'], ['mcp', 'servers']],
  dialect: DIALECT,
  localType: 'local',
  files: () => [
    ...within(
      [xdg('opencode'), home('.opencode'), movedBy('OPENCODE_CONFIG_DIR', xdg('opencode'))],
      ...NAMES,
    ),
    xdg('opencode', 'config.json'),
    movedBy('OPENCODE_CONFIG', xdg('opencode', 'opencode.json')),
  ],
  projectFiles: within(['.', '.opencode'], ...NAMES),
  holdSeconds: 50,
  patience: ({ timeout }, { mcp, experimental }) =>
    [timeout, asObject(mcp).timeout, asObject(experimental).mcp_timeout]
      .map((limit) => fromMs(asObject(limit).execution ?? asObject(limit).request ?? limit))
      .find(Boolean),
  askedTwice: 'leave "permission" at "allow" for the wrapped servers\' tools',
};
