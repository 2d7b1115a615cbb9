import type { ServerSpec } from '../config/servers.js';
import { messageOf } from '../errors.js';
import { createLog } from '../log.js';
import { rpcError } from '../mcp/rpc/messages.js';
import { LATEST_LEGACY_VERSION } from '../mcp/rpc/protocol.js';
import { definitionFrom } from '../mcp/session/catalog.js';
import { listAll } from '../mcp/session/lists.js';
import { Upstream } from '../mcp/upstream/upstream.js';
import type { Store } from '../store/store.js';
import { maskerFor } from '../text/secrets.js';
import { unlessAborted } from '../time.js';
import type { ToolDefinition } from '../tools/tool.js';

/** Long enough for npx to download a server. */
const START_SECONDS = 60;

export interface Inspection {
  spec: ServerSpec;
  tools: ToolDefinition[];
  error?: string;
}

/** Starts a server, lists its tools, and stops it. */
export async function inspect(spec: ServerSpec, store: Store): Promise<Inspection> {
  const upstream = new Upstream({
    spec,
    store,
    client: { era: 'legacy', version: LATEST_LEGACY_VERSION, capabilities: {} },
    shared: false,
    log: createLog('silent'),
    onStale() {},
    onConnected() {},
    notification() {},
    question: () => Promise.reject(rpcError('unknownMethod', 'Method not found')),
  });
  const seconds = spec.timeoutSeconds ?? START_SECONDS;
  const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
  try {
    const { items } = await unlessAborted(listAll(upstream, 'tools/list'), timeout);
    return { spec, tools: items.map((listed) => definitionFrom(spec.name, listed)) };
  } catch (error) {
    return {
      spec,
      tools: [],
      error: timeout.aborted
        ? `it did not answer in ${seconds} s`
        : maskerFor(spec.secrets)(messageOf(error)),
    };
  } finally {
    await upstream.supervisor.close();
  }
}
