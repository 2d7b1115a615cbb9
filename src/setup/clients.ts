import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { UsageError } from '../errors.js';
import type { JsonObject } from '../json/values.js';
import { didYouMean } from '../text/nearest.js';

export interface McpClient {
  name: string;
  title: string;
  /** Where its config may be. */
  files(): string[];
  /** The key that holds its servers. */
  key: string;
  format: 'json' | 'toml';
  /** Safely under the time after which it gives up on a call. */
  holdSeconds: number;
  /** What it needs in a wrapped entry, where the user has not set it. */
  extras?: JsonObject;
  /** Whether a local entry must say `"type": "stdio"`. */
  typed?: boolean;
  /** How to keep it from asking before the proxy does. */
  askedTwice: string;
  afterwards?: string;
}

const home = (...names: string[]) => path.join(homedir(), ...names);
const xdg = (...names: string[]) => path.join(process.env.XDG_CONFIG_HOME || home('.config'), ...names);

function appData(...names: string[]): string {
  if (process.platform === 'win32')
    return path.join(process.env.APPDATA ?? home('AppData', 'Roaming'), ...names);
  return process.platform === 'darwin' ? home('Library', 'Application Support', ...names) : xdg(...names);
}

/** Claude Desktop from the Microsoft Store keeps its files in a package folder. */
function storeFolders(): string[] {
  const packages = path.join(process.env.LOCALAPPDATA ?? home('AppData', 'Local'), 'Packages');
  const names = existsSync(packages)
    ? readdirSync(packages).filter((name) => name.startsWith('Claude_'))
    : [];
  return names.map((name) => path.join(packages, name, 'LocalCache', 'Roaming', 'Claude'));
}

const json = { format: 'json', key: 'mcpServers' } as const;

export const CLIENTS: McpClient[] = [
  {
    ...json,
    name: 'claude-desktop',
    title: 'Claude Desktop',
    files: () =>
      [...storeFolders(), appData('Claude')].map((folder) => path.join(folder, 'claude_desktop_config.json')),
    holdSeconds: 50,
    askedTwice: 'choose "Always allow" when it asks about a wrapped server\'s tool',
    afterwards: 'It rewrites this file while it runs: if it was open, quit it and run this again to check.',
  },
  {
    ...json,
    name: 'claude-code',
    title: 'Claude Code',
    files: () => [home('.claude.json'), path.resolve('.mcp.json')],
    holdSeconds: 600,
    askedTwice: 'add "mcp__NAME" for each wrapped server to permissions.allow in its settings',
  },
  {
    ...json,
    name: 'cursor',
    title: 'Cursor',
    files: () => [home('.cursor', 'mcp.json'), path.resolve('.cursor', 'mcp.json')],
    holdSeconds: 50,
    askedTwice: "add the wrapped servers' tools to its MCP allowlist",
  },
  {
    ...json,
    name: 'vscode',
    title: 'VS Code',
    key: 'servers',
    typed: true,
    files: () => [appData('Code', 'User', 'mcp.json'), path.resolve('.vscode', 'mcp.json')],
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
    key: 'context_servers',
    files: () => [
      process.platform === 'win32' ? appData('Zed', 'settings.json') : xdg('zed', 'settings.json'),
    ],
    holdSeconds: 50,
    askedTwice: "choose to always allow a wrapped server's tool when it asks",
  },
  {
    name: 'codex',
    title: 'Codex',
    format: 'toml',
    key: 'mcp_servers',
    files: () => [path.join(process.env.CODEX_HOME || home('.codex'), 'config.toml')],
    holdSeconds: 240,
    // Without it, `codex exec` goes on without a server that is slow to start.
    extras: { required: true },
    askedTwice: "let it run the wrapped servers' tools without asking",
  },
  {
    ...json,
    name: 'gemini',
    title: 'Gemini CLI',
    files: () => [home('.gemini', 'settings.json'), path.resolve('.gemini', 'settings.json')],
    holdSeconds: 540,
    askedTwice: 'set "trust": true on each wrapped server',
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

export function existingFiles(client: McpClient): string[] {
  return [...new Set(client.files())].filter((file) => existsSync(file));
}
