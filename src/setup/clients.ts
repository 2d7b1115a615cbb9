import { existsSync } from 'node:fs';
import path from 'node:path';
import { realPath } from '../effects/project.js';
import { UsageError } from '../errors.js';
import { asObject, type JsonObject } from '../json/values.js';
import { didYouMean } from '../text/nearest.js';
import { type Dialect, OPENCODE_DIALECT } from './dialects.js';
import { appData, home, movedBy, pathsInFolder, projectFolders, xdg } from './places.js';

export interface McpClient {
  name: string;
  title: string;
  /** Where the user's own config may be. The usual place comes first. */
  files(): string[];
  /** What it reads in a project. */
  projectFiles?: string[];
  /** Where a file holds its servers. */
  lists(root: JsonObject): string[][];
  /** Where the user's own file holds servers that stand in for a project's. */
  privateList?(project: string): string[];
  format: 'json' | 'toml';
  dialect?: Dialect;
  /** Safely under the time after which it gives up on a call. */
  holdSeconds: number;
  /** The time limit of a call in seconds, where the entry or its file sets one. */
  patience?(entry: JsonObject, root: JsonObject): number | undefined;
  /** What it needs in a wrapped entry, where the user has not set it. */
  extras?: JsonObject;
  /** The `type` that a local entry must have. */
  localType?: string;
  /** How to keep it from asking before the proxy does. */
  askedTwice: string;
  afterwards?: string;
}

const seconds = (value: unknown, unit = 1) =>
  typeof value === 'number' && value > 0 ? value * unit : undefined;
const fromMs = (value: unknown) => seconds(value, 0.001);
const timeoutInMs = ({ timeout }: JsonObject) => fromMs(timeout);
const under = (key: string) => () => [[key]];
const within = (folders: string[], ...names: string[]) =>
  folders.flatMap((folder) => names.map((name) => path.join(folder, name)));

/** Claude Desktop from the Microsoft Store keeps its files in a package folder. */
const storeFolders = () =>
  within(
    pathsInFolder(path.join(process.env.LOCALAPPDATA ?? home('AppData', 'Local'), 'Packages'), 'Claude_'),
    'LocalCache/Roaming/Claude',
  );

const codeFolders = () =>
  [
    ...['Code', 'Code - Insiders', 'VSCodium'].map((edition) => appData(edition, 'User')),
    home('.vscode-server', 'data', 'User'),
  ].flatMap((user) => [user, ...pathsInFolder(path.join(user, 'profiles'))]);

const json = { format: 'json', lists: under('mcpServers') } as const;
const OPENCODE_FILES = ['opencode.json', 'opencode.jsonc'];

export const CLIENTS: McpClient[] = [
  {
    ...json,
    name: 'claude-desktop',
    title: 'Claude Desktop',
    files: () => within([appData('Claude'), ...storeFolders()], 'claude_desktop_config.json'),
    holdSeconds: 50,
    askedTwice: 'choose "Always allow" when it asks about a wrapped server\'s tool',
    afterwards: 'It rewrites this file while it runs: if it was open, quit it and run this again to check.',
  },
  {
    ...json,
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
  },
  {
    ...json,
    name: 'cursor',
    title: 'Cursor',
    files: () => [home('.cursor', 'mcp.json')],
    projectFiles: ['.cursor/mcp.json'],
    holdSeconds: 50,
    askedTwice: "add the wrapped servers' tools to its MCP allowlist",
  },
  {
    ...json,
    name: 'vscode',
    title: 'VS Code',
    lists: under('servers'),
    localType: 'stdio',
    files: () => within(codeFolders(), 'mcp.json'),
    projectFiles: ['.vscode/mcp.json'],
    holdSeconds: 600,
    askedTwice: 'choose to always allow the tools of a wrapped server when it asks',
  },
  {
    ...json,
    name: 'windsurf',
    title: 'Windsurf',
    files: () => [home('.codeium', 'windsurf', 'mcp_config.json')],
    holdSeconds: 50,
    askedTwice: "let it run the wrapped servers' tools without asking",
  },
  {
    ...json,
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
  },
  {
    name: 'codex',
    title: 'Codex',
    format: 'toml',
    lists: under('mcp_servers'),
    files: () => within([movedBy('CODEX_HOME', home('.codex'))], 'config.toml'),
    projectFiles: ['.codex/config.toml'],
    holdSeconds: 240,
    patience: (entry) => seconds(entry.tool_timeout_sec),
    // Without it, `codex exec` goes on without a server that is slow to start.
    extras: { required: true },
    askedTwice: 'set default_tools_approval_mode = "approve" on each wrapped server',
  },
  {
    ...json,
    name: 'gemini',
    title: 'Gemini CLI',
    files: () => within([movedBy('GEMINI_CLI_HOME', home())], '.gemini/settings.json'),
    projectFiles: ['.gemini/settings.json'],
    holdSeconds: 540,
    patience: timeoutInMs,
    askedTwice: 'set "trust": true on each wrapped server',
  },
  {
    ...json,
    name: 'copilot',
    title: 'Copilot CLI',
    files: () => within([movedBy('COPILOT_HOME', home('.copilot'))], 'mcp-config.json'),
    projectFiles: ['.mcp.json', '.github/mcp.json'],
    holdSeconds: 150,
    patience: timeoutInMs,
    askedTwice: 'start it with --allow-tool NAME for each wrapped server',
  },
  {
    ...json,
    name: 'opencode',
    title: 'opencode',
    // Version 2 keeps them a level further down.
    lists: () => [['mcp'], ['mcp', 'servers']],
    dialect: OPENCODE_DIALECT,
    localType: 'local',
    files: () => [
      ...within(
        [xdg('opencode'), home('.opencode'), movedBy('OPENCODE_CONFIG_DIR', xdg('opencode'))],
        ...OPENCODE_FILES,
      ),
      xdg('opencode', 'config.json'),
      movedBy('OPENCODE_CONFIG', xdg('opencode', 'opencode.json')),
    ],
    projectFiles: within(['.', '.opencode'], ...OPENCODE_FILES),
    holdSeconds: 50,
    patience: ({ timeout }, { mcp, experimental }) =>
      [timeout, asObject(mcp).timeout, asObject(experimental).mcp_timeout]
        .map((limit) => fromMs(asObject(limit).execution ?? asObject(limit).request ?? limit))
        .find(Boolean),
    askedTwice: 'leave "permission" at "allow" for the wrapped servers\' tools',
  },
];

export function clientNamed(name: string): McpClient {
  const client = CLIENTS.find((candidate) => candidate.name === name);
  const names = CLIENTS.map((known) => known.name);
  if (!client)
    throw new UsageError(
      `There is no client "${name}".`,
      didYouMean(name, names) ?? `The clients are: ${names.join(', ')}.`,
    );
  return client;
}

export interface ClientFile {
  client: McpClient;
  file: string;
  /** The folder of the project that it belongs to. It may have come with a cloned repository. */
  project?: string;
}

/** The files that the client reads when it starts in the working folder, each once however it is linked. */
export function existingFiles(client: McpClient): ClientFile[] {
  const all: ClientFile[] = [
    ...client.files().map((file) => ({ client, file })),
    ...projectFolders().flatMap((project) =>
      within([project], ...(client.projectFiles ?? [])).map((file) => ({ client, file, project })),
    ),
  ].filter(({ file }) => existsSync(file));
  const real = all.map(({ file }) => realPath(file));
  return all.filter((_, index) => real.indexOf(real[index] ?? '') === index);
}
