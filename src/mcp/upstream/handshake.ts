import { IMPLEMENTATION } from '../../base/about.js';
import { asList, asObject, asString, isObject, type JsonObject } from '../../base/json/values.js';
import { settlesWithin } from '../../base/time.js';
import type { ClientInfo } from '../rpc/exchange.js';
import { notification, RpcError } from '../rpc/messages.js';
import { type Era, LATEST_LEGACY_VERSION, META, MODERN_VERSION, metaOf } from '../rpc/protocol.js';
import type { Connection } from './connection.js';
import { capabilitiesAcross, modernRequest } from './eras.js';
import { HttpStatusError, UpstreamError } from './link.js';

/** Some legacy servers ignore a method that they do not know. */
const PROBE_MS = 1000;
/** How long each try may go unanswered. The last leaves time for a program to download itself. */
const TRIES_MS = [10_000, 20_000, 90_000];
const INITIALIZED_MS = 10_000;

/** How a server described itself. */
export interface Greeting {
  era: Era;
  capabilities: JsonObject;
  serverInfo?: JsonObject;
  instructions?: string;
}

interface Asking {
  connection: Connection;
  client: ClientInfo;
  signal: AbortSignal;
}

interface Hello {
  era: Era;
  result: JsonObject;
}

async function initialize({ connection, client, signal }: Asking): Promise<Hello> {
  const params = {
    protocolVersion: client.era === 'legacy' ? client.version : LATEST_LEGACY_VERSION,
    capabilities: capabilitiesAcross(client.capabilities, client.era, 'legacy'),
    clientInfo: client.info ?? IMPLEMENTATION,
  };
  return { era: 'legacy', result: await connection.request('initialize', params, { signal }) };
}

async function discover({ connection, client, signal }: Asking): Promise<Hello> {
  const { params, headers } = modernRequest('server/discover', undefined, client);
  const result = await connection.request('server/discover', params, { headers, signal });
  if (!asList(result.supportedVersions).includes(MODERN_VERSION))
    throw new UpstreamError(`it does not speak revision ${MODERN_VERSION}`, 'not sent');
  return { era: 'modern', result };
}

const ASK = { legacy: initialize, modern: discover };

/** Asks in the era `first`, and in the other if the server does not take that. */
async function askEither(asking: Asking, first: Era): Promise<Hello> {
  const { connection } = asking;
  const attempt = ASK[first](asking);
  if (first === 'modern' && !connection.link.streams && !(await settlesWithin(attempt, PROBE_MS))) {
    // A server that takes `initialize` is legacy from then on, whatever it said to the probe.
    return initialize(asking).catch((error) => (error instanceof RpcError ? attempt : Promise.reject(error)));
  }
  return attempt.catch((error) => {
    const refused = error instanceof RpcError || error instanceof HttpStatusError || first === 'modern';
    if (!refused || connection.ended) throw error;
    return ASK[first === 'legacy' ? 'modern' : 'legacy'](asking).catch((second) =>
      Promise.reject(first === 'legacy' ? error : second),
    );
  });
}

/** A silent server may have missed the request, may ignore that era's, or may only be slow to start. */
async function askUntilHeard(
  connection: Connection,
  client: ClientInfo,
  first: Era,
  fixed: boolean,
): Promise<Hello> {
  const eras: Era[] = [first, 'legacy', 'modern'];
  const tries: Promise<Hello>[] = [];
  let controller = new AbortController();
  try {
    for (const [index, ms] of TRIES_MS.entries()) {
      // Over HTTP each try would open a session of its own. On a pipe the earlier ones stay good.
      if (connection.link.streams) {
        controller.abort();
        controller = new AbortController();
        tries.length = 0;
      }
      const asking = { connection, client, signal: controller.signal };
      tries.push(fixed ? ASK[first](asking) : askEither(asking, eras[index] ?? first));
      const heard = Promise.any(tries).catch(({ errors }: AggregateError) => Promise.reject(errors[0]));
      if (await settlesWithin(heard, ms)) return await heard;
    }
    throw new UpstreamError(`it answered none of ${TRIES_MS.length} handshakes`, 'not sent');
  } finally {
    controller.abort();
  }
}

/** Greets in the era `first`, and unless that is `fixed`, in the other if the server does not take it. */
export async function greet(
  connection: Connection,
  client: ClientInfo,
  first: Era,
  fixed: boolean,
): Promise<Greeting> {
  const { era, result } = await askUntilHeard(connection, client, first, fixed);
  if (era === 'legacy') {
    connection.link.onInitialized?.(
      /^[\w.-]+$/.exec(String(result.protocolVersion))?.[0] ?? LATEST_LEGACY_VERSION,
    );
    await settlesWithin(connection.send(notification('notifications/initialized')), INITIALIZED_MS);
    connection.link.listen?.();
  }
  const serverInfo = era === 'legacy' ? result.serverInfo : metaOf(result)[META.serverInfo];
  return {
    era,
    capabilities: asObject(result.capabilities),
    instructions: asString(result.instructions),
    serverInfo: isObject(serverInfo) ? serverInfo : undefined,
  };
}
