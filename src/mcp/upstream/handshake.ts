import { IMPLEMENTATION } from '../../about.js';
import { asList, asObject, asString, isObject, type JsonObject } from '../../json/values.js';
import { settlesWithin } from '../../time.js';
import type { ClientInfo } from '../rpc/exchange.js';
import { notification, RpcError } from '../rpc/messages.js';
import { type Era, LATEST_LEGACY_VERSION, META, MODERN_VERSION, metaOf } from '../rpc/protocol.js';
import type { Connection } from './connection.js';
import { capabilitiesAcross, modernRequest } from './eras.js';
import { HttpStatusError, UpstreamError } from './link.js';

/** Some legacy servers ignore a method that they do not know. */
const PROBE_MS = 1000;

/** How a server described itself. */
export interface Greeting {
  era: Era;
  capabilities: JsonObject;
  serverInfo?: JsonObject;
  instructions?: string;
}

function greetingFrom(era: Era, result: JsonObject, serverInfo: unknown): Greeting {
  return {
    era,
    capabilities: asObject(result.capabilities),
    instructions: asString(result.instructions),
    serverInfo: isObject(serverInfo) ? serverInfo : undefined,
  };
}

async function initialize(connection: Connection, client: ClientInfo): Promise<Greeting> {
  const result = await connection.request('initialize', {
    protocolVersion: client.era === 'legacy' ? client.version : LATEST_LEGACY_VERSION,
    capabilities: capabilitiesAcross(client.capabilities, client.era, 'legacy'),
    clientInfo: client.info ?? IMPLEMENTATION,
  });
  connection.link.onInitialized?.(
    /^[\w.-]+$/.exec(String(result.protocolVersion))?.[0] ?? LATEST_LEGACY_VERSION,
  );
  await connection.send(notification('notifications/initialized'));
  connection.link.listen?.();
  return greetingFrom('legacy', result, result.serverInfo);
}

async function discover(connection: Connection, client: ClientInfo): Promise<Greeting> {
  const { params, headers } = modernRequest('server/discover', undefined, client);
  const result = await connection.request('server/discover', params, { headers });
  if (!asList(result.supportedVersions).includes(MODERN_VERSION))
    throw new UpstreamError(`it does not speak revision ${MODERN_VERSION}`, 'not sent');
  return greetingFrom('modern', result, metaOf(result)[META.serverInfo]);
}

const GREET = { legacy: initialize, modern: discover };

/** Greets in the era `first`, and unless that is `fixed`, in the other if the server does not take it. */
export async function greet(
  connection: Connection,
  client: ClientInfo,
  first: Era,
  fixed: boolean,
): Promise<Greeting> {
  const attempt = GREET[first](connection, client);
  if (fixed) return attempt;
  if (first === 'modern' && !connection.link.streams && !(await settlesWithin(attempt, PROBE_MS))) {
    // A server that takes `initialize` is legacy from then on, whatever it said to the probe.
    return initialize(connection, client).catch((error) =>
      error instanceof RpcError ? attempt : Promise.reject(error),
    );
  }
  return attempt.catch((error) => {
    const refused = error instanceof RpcError || error instanceof HttpStatusError || first === 'modern';
    if (!refused || connection.ended) throw error;
    return GREET[first === 'legacy' ? 'modern' : 'legacy'](connection, client).catch((second) =>
      Promise.reject(first === 'legacy' ? error : second),
    );
  });
}
