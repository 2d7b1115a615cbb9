import type { ServerKind } from '../../call/site.js';

interface Signs {
  /** Its packages and programs, as a pattern. */
  started?: string;
  /** Its image or URL. Only a server that names no files has one, since its files would not be this machine's. */
  remote?: RegExp;
  /** What people call it. */
  names?: string[];
}

const SIGNS: Record<ServerKind, Signs> = {
  filesystem: { started: '@modelcontextprotocol/server-filesystem|mcp-server-filesystem', names: ['fs'] },
  memory: {
    started: '@modelcontextprotocol/server-memory|mcp-server-memory',
    remote: /^mcp\/memory(?:[:@]|$)/,
  },
  fetch: { started: 'mcp[-_]server[-_]fetch', remote: /^mcp\/fetch(?:[:@]|$)/ },
  git: { started: 'mcp[-_]server[-_]git' },
  'git-mcp-server': { started: '@cyanheads/git-mcp-server|\\.bin/git-mcp-server' },
  github: {
    started: '@modelcontextprotocol/server-github|mcp-server-github|github-mcp-server',
    remote: /^ghcr\.io\/github\/github-mcp-server(?:[:@]|$)|^https:\/\/api\.githubcopilot\.com\/mcp\b/,
  },
  playwright: { started: '@playwright/mcp|playwright-mcp|mcp-server-playwright' },
  dbhub: { started: '@bytebase/dbhub|\\.bin/dbhub', remote: /^bytebase\/dbhub(?:[:@]|$)/ },
  commands: { started: 'mcp-server-commands', names: ['mcp-server-commands'] },
  'desktop-commander': { started: '@wonderwhy-er/desktop-commander|desktop-commander' },
  'claude-code': {},
  codex: {},
  gemini: {},
  copilot: {},
  cursor: {},
  vscode: {},
};

const ENTRIES = Object.entries(SIGNS) as [ServerKind, Signs][];
const NAMES_ANY = new RegExp(ENTRIES.flatMap(([, { started }]) => started ?? []).join('|'), 'i');
/** Words that come before the server's own, and start it on this machine. */
const LAUNCHER =
  /(?:^|\/)(?:node|npx|npm|pnpm|pnpx|yarn|bun|bunx|uv|uvx|pipx|python[\d.]*|cmd)(?:\.exe|\.cmd)?$|^(?:-.*|\/c|dlx|exec|x|tool|run)$/;

/** The word is the package with perhaps a version, the program in any folder, or a file of the installed package. */
const isStartedBy = (word: string, started: string) =>
  new RegExp(
    `^(?:${started})(?:(?:@|==)[\\w.^~-]+)?$|^(?:[a-z]:)?[./](?:.*/)?(?<!@[^/]*/)(?:${started})(?:\\.exe|\\.cmd)?$|(?:^|/)node_modules/(?:${started})(?:/[\\w./-]+)?$`,
    'i',
  ).test(word);

/** `launch` holds the words of its command, or its URL. A word that the server is merely given does not count. */
export function kindByLaunch(launch: string[]): ServerKind | null {
  const words = launch.map((word) => word.replaceAll('\\', '/'));
  const program = words.find((word) => !LAUNCHER.test(word)) ?? '';
  const addresses = /(?:^|\/)(?:docker|podman)(?:\.exe)?$/.test(program) ? words : words.slice(0, 1);
  const mayBeKnown = NAMES_ANY.test(program);
  const found = ENTRIES.find(
    ([, { started, remote }]) =>
      (mayBeKnown && started && isStartedBy(program, started)) ||
      addresses.some((word) => remote?.test(word)),
  );
  return found?.[0] ?? null;
}

/** Only for a server of which nothing else is known, as in a dry run or a client's own tools. */
export function kindByName(name: string): ServerKind | undefined {
  return ENTRIES.find(([kind, { names = [] }]) => [kind, ...names].includes(name.toLowerCase()))?.[0];
}
