import type { ServerKind, Site } from '../../call/site.js';
import { lookUp } from '../tables.js';
import { CLAUDE_CODE } from './claude-code.js';
import { CODEX } from './codex.js';
import { COMMANDS } from './commands.js';
import { COPILOT } from './copilot.js';
import { CURSOR } from './cursor.js';
import { DBHUB } from './dbhub.js';
import type { KnownServer, KnownTool } from './description.js';
import { DESKTOP_COMMANDER } from './desktop-commander.js';
import { FETCH } from './fetch.js';
import { FILESYSTEM } from './filesystem.js';
import { GEMINI } from './gemini.js';
import { GIT } from './git.js';
import { GIT_MCP_SERVER } from './git-mcp-server.js';
import { GITHUB } from './github.js';
import { MEMORY } from './memory.js';
import { PLAYWRIGHT } from './playwright.js';
import { kindByName } from './recognise.js';
import { VSCODE } from './vscode.js';

const SERVERS: Record<ServerKind, KnownServer> = {
  filesystem: FILESYSTEM,
  memory: MEMORY,
  fetch: FETCH,
  git: GIT,
  'git-mcp-server': GIT_MCP_SERVER,
  github: GITHUB,
  playwright: PLAYWRIGHT,
  dbhub: DBHUB,
  commands: COMMANDS,
  'desktop-commander': DESKTOP_COMMANDER,
  'claude-code': CLAUDE_CODE,
  codex: CODEX,
  gemini: GEMINI,
  copilot: COPILOT,
  cursor: CURSOR,
  vscode: VSCODE,
};

export function knownTool(
  { server, name }: { server: string; name: string },
  site: Site,
): { tool: KnownTool; server: KnownServer } | undefined {
  // A server that is started as something else is not trusted for its name.
  const kind = site.known === undefined ? kindByName(server) : site.known;
  const known = kind && Object.hasOwn(SERVERS, kind) ? SERVERS[kind] : undefined;
  const tool = known && lookUp(known.tools, known.keyOf?.(name) ?? name);
  return known && tool && { tool: { returns: known.returns, ...tool }, server: known };
}
