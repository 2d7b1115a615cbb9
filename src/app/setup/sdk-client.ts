import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { isJSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import { IMPLEMENTATION } from '../../base/about.js';
import { messageOf } from '../../base/errors.js';
import { asList, asObject, type JsonObject, stringify } from '../../base/json/values.js';
import { success } from '../../mcp/rpc/messages.js';
import { LATEST_LEGACY_VERSION } from '../../mcp/rpc/protocol.js';
import { describe } from '../../mcp/session/describe.js';
import { legacyTool } from '../../mcp/upstream/eras.js';
import type { Upstream } from '../../mcp/upstream/upstream.js';

export interface Rejection {
  /** Unset when the handshake is at fault. */
  tool?: string;
  cause: string;
}

/** `depth` is how many steps of a path lead to the thing at fault, which the user knows by name. */
function causeOf(error: unknown, depth: number): string {
  const issues = asList((error as { issues?: unknown }).issues ?? []).map(asObject);
  const lines = issues.map(({ path, message }) => `${asList(path).slice(depth).join('.')}: ${message}`);
  return lines.join('; ') || messageOf(error);
}

/** Connects the SDK's client to a started server as the proxy presents it, which is in the client's era. */
export async function rejectionsOf(upstream: Upstream, listed: JsonObject[]): Promise<Rejection[]> {
  const hello = { protocolVersion: LATEST_LEGACY_VERSION, ...(await describe([upstream], 'legacy')) };
  const tools = upstream.greeting?.era === 'modern' ? listed.map(legacyTool) : listed;
  const [near, far] = InMemoryTransport.createLinkedPair();
  far.onmessage = (message) => {
    if (!isJSONRPCRequest(message)) return;
    // One tool to a page, since the client stops at the first that it cannot take.
    const page = { tools: [tools[Number(message.params?.cursor)]] };
    far.send(JSON.parse(stringify(success(message.id, message.method === 'initialize' ? hello : page))));
  };
  const client = new Client(IMPLEMENTATION);
  try {
    await client.connect(near);
  } catch (error) {
    return [{ cause: causeOf(error, 0) }];
  }
  const rejections: Rejection[] = [];
  for (const [index, { name }] of tools.entries()) {
    await client
      .listTools({ cursor: String(index) })
      .catch((error) => rejections.push({ tool: String(name), cause: causeOf(error, 2) }));
  }
  await client.close();
  return rejections;
}
