import type { Config } from '../config/load.js';
import { definitionFrom } from '../mcp/session/catalog.js';
import { countPins, lastSeenTools } from '../pins/pins.js';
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

/** The servers that the config names, or that have listed their tools. */
export async function serverNames(store: Store, { written }: Config): Promise<string[]> {
  return [...Object.keys(written.mcpServers ?? {}), ...(await countPins(store)).map(({ server }) => server)];
}
