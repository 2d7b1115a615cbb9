import { messageOf } from '../../base/errors.js';
import { createLog } from '../../base/log.js';
import { maskerFor } from '../../base/text/secrets.js';
import { unlessAborted } from '../../base/time.js';
import type { ServerSpec } from '../../call/server.js';
import { definitionFrom, type ToolDefinition } from '../../call/tool.js';
import { rpcError } from '../../mcp/rpc/messages.js';
import { LATEST_LEGACY_VERSION } from '../../mcp/rpc/protocol.js';
import { listAll } from '../../mcp/session/lists.js';
import { Upstream } from '../../mcp/upstream/upstream.js';
import type { Store } from '../../store/store.js';
import type { Rejection } from './sdk-client.js';

/** Long enough for npx to download a server. */
const START_SECONDS = 60;

export interface Inspection {
  spec: ServerSpec;
  tools: ToolDefinition[];
  /** What clients built on the SDK would not take. */
  rejections: Rejection[];
  error?: string;
}

/** Starts a server, lists its tools, shows them to the SDK's client, and stops it. */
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
  const mask = maskerFor(spec.secrets);
  const seconds = spec.timeoutSeconds ?? START_SECONDS;
  const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
  try {
    const { items } = await unlessAborted(listAll(upstream, 'tools/list'), timeout);
    const { rejectionsOf } = await import('./sdk-client.js');
    const rejections = await rejectionsOf(upstream, items);
    return {
      spec,
      tools: items.map((listed) => definitionFrom(spec.name, listed)),
      rejections: rejections.map(({ tool, cause }) => ({ tool, cause: mask(cause) })),
    };
  } catch (error) {
    return {
      spec,
      tools: [],
      rejections: [],
      error: timeout.aborted ? `it did not answer in ${seconds} s` : mask(messageOf(error)),
    };
  } finally {
    await upstream.supervisor.close();
  }
}
