import type { Config } from '../config/load.js';
import { resolveServer } from '../config/servers.js';
import { definitionFrom } from '../mcp/session/catalog.js';
import { lastSeenTools } from '../pins/pins.js';
import type { Site } from '../policy/conditions/condition.js';
import type { Store } from '../store/store.js';
import { labelOf, type ToolDefinition } from '../tools/tool.js';

export interface KnownTool {
  tool: ToolDefinition;
  /** Whether a server has ever listed it. If not, its schema and hints are unknown. */
  seen: boolean;
  changed: boolean;
}

/** Looks up tools as they were last seen, with no server started. */
export async function knownTools(store: Store): Promise<(server: string, name: string) => KnownTool> {
  const seen = (await lastSeenTools(store)).map(({ server, listed, accepted }) => ({
    tool: definitionFrom(server, listed),
    seen: true,
    changed: !accepted,
  }));
  const byLabel = new Map(seen.map((known) => [labelOf(known.tool), known]));
  return (server, name) => {
    const label = labelOf({ server, name });
    if (!byLabel.has(label))
      byLabel.set(label, { tool: { server, name, inputSchema: {} }, seen: false, changed: false });
    return byLabel.get(label) as KnownTool;
  };
}

/** As the config has it. A wrapped server's entry holds only settings, so `recorded` says whether it is local. */
export function siteOf({ servers, written, folder }: Config, server: string, recorded?: Site): Site {
  const configured = servers.find(({ name }) => name === server);
  if (configured) return configured.site;
  const settings = Object.entries(written.mcpServers ?? {}).find(([name]) => name === server)?.[1];
  return {
    ...recorded,
    local: recorded?.local ?? true,
    baseDir: settings && resolveServer(server, settings, folder).site.baseDir,
    shell: settings?.shell,
  };
}
