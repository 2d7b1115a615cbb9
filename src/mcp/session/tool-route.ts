import { sameJson } from '../../base/json/digest.js';
import { isObject, type JsonObject } from '../../base/json/values.js';
import type { Exchange } from '../rpc/exchange.js';
import { StaleHeaders } from '../upstream/link.js';
import { callTool } from './call.js';
import type { Calling } from './call-target.js';

/** A call that was turned away for its headers is made once more if its tool has changed, and is then judged afresh. */
async function callWithFreshHeaders(session: Calling, exchange: Exchange): Promise<JsonObject> {
  try {
    return await callTool(session, exchange);
  } catch (error) {
    const { params, signal } = exchange;
    if (!(error instanceof StaleHeaders) || params?.requestState !== undefined) throw error;
    const entry = await session.catalog.find(String(params?.name), signal);
    if (!entry || sameJson(entry.listed.inputSchema, error.inputSchema)) throw error;
    return callTool(session, exchange);
  }
}

/** Serves `tools/call`. */
export async function routeToolCall(session: Calling, exchange: Exchange): Promise<JsonObject> {
  const result = await callWithFreshHeaders(session, exchange);
  const wantsTask = exchange.client.era === 'legacy' && isObject(exchange.params?.task);
  return wantsTask && result.isError && !result.task ? session.tasks.refused.create(result) : result;
}
