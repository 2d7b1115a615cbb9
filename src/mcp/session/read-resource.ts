import { randomUUID } from 'node:crypto';
import { refusalResult } from '../../approval/refusal.js';
import { type JsonObject, omit } from '../../base/json/values.js';
import { labelOf, type ToolResult } from '../../call/tool.js';
import type { Exchange } from '../rpc/exchange.js';
import { rpcError } from '../rpc/messages.js';
import type { Upstream } from '../upstream/upstream.js';
import type { Calling } from './call-target.js';

const READ = 'resources/read';
/** The parameters that do not say what is read. */
const PLUMBING = ['_meta', 'cursor', 'inputResponses', 'requestState'];

/**
 * Reads a resource, by any method. Ask and deny rules on effects judge that as a `read`, and with none it is only passed
 * on. The rules know all such methods by one name, so that a rule for `resources/read` has no way round it.
 */
export async function readResource(
  calling: Calling,
  upstream: Upstream,
  exchange: Exchange,
): Promise<JsonObject> {
  const { runtime, client, catalog } = calling;
  const { method, params = {}, signal } = exchange;
  const { policy } = runtime.config;
  if (policy.forResources().rules.length === 0 && !policy.followsConversations)
    return upstream.request(method, params, exchange);
  // Some servers read keys in any letter case.
  if (Object.keys(params).some((key) => key !== 'uri' && /^uri$/iu.test(key)))
    throw rpcError('invalidParams', 'The request needs one "uri".');
  const { name: server, id: serverId, site } = upstream.spec;
  const named = omit(params, ...PLUMBING);
  const plumbing = omit(params, ...Object.keys(named));
  const run = (args: JsonObject) =>
    upstream.request(method, { ...plumbing, ...omit(args, 'method') }, exchange) as Promise<ToolResult>;
  const tool = { server, name: READ, inputSchema: {}, run };
  const who = { caller: client.caller, isRemote: client.authenticated };
  const call = {
    id: randomUUID(),
    tool,
    arguments: method === READ ? named : { ...named, method },
    serverId,
    site,
    isResource: true,
    ...who,
  };
  const passage = await catalog.registry.run(tool, call, { signal }, {});
  if (passage.status === 'ran') return passage.value;
  throw Object.assign(
    rpcError('invalidParams', refusalResult(labelOf(tool), passage).content[0]?.text ?? ''),
    { isRefusal: true },
  );
}
