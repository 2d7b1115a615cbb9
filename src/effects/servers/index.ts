import type { Site } from '../../policy/conditions/condition.js';
import { lookUp } from '../tables.js';
import { COMMANDS } from './commands.js';
import type { KnownServer, KnownTool } from './description.js';
import { FILESYSTEM } from './filesystem.js';
import { kindByName, type ServerKind } from './recognise.js';

const SERVERS: Record<ServerKind, KnownServer> = { filesystem: FILESYSTEM, commands: COMMANDS };

export function knownTool(
  { server, name }: { server: string; name: string },
  site: Site,
): { tool: KnownTool; server: KnownServer } | undefined {
  const kind = site.known ?? kindByName(server);
  const known = kind && Object.hasOwn(SERVERS, kind) ? SERVERS[kind] : undefined;
  const tool = known && lookUp(known.tools, name);
  return known && tool && { tool, server: known };
}
