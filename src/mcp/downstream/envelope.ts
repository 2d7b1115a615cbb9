import { asString, isObject, type JsonObject } from '../../base/json/values.js';
import type { ClientInfo } from '../rpc/exchange.js';
import { type Message, rpcError } from '../rpc/messages.js';
import { LOG_LEVELS, META, MODERN_VERSION, metaOf, withoutMeta } from '../rpc/protocol.js';

export function isModern({ method, params }: Message): boolean {
  return method !== 'initialize' && (method === 'server/discover' || META.version in metaOf(params));
}

/** Splits a modern request into what it says of its client, and the rest. */
export function openEnvelope(params: JsonObject | undefined): { client: ClientInfo; params: JsonObject } {
  const meta = metaOf(params);
  const {
    [META.version]: version,
    [META.capabilities]: capabilities,
    [META.clientInfo]: info,
    [META.logLevel]: level,
  } = meta;
  if (typeof version !== 'string')
    throw rpcError('invalidParams', `The request's _meta needs "${META.version}".`);
  if (version !== MODERN_VERSION)
    throw rpcError('unsupportedVersion', 'Unsupported protocol version', {
      supported: [MODERN_VERSION],
      requested: version,
    });
  if (!isObject(capabilities))
    throw rpcError('invalidParams', `The request's _meta needs "${META.capabilities}".`);
  if (level !== undefined && !LOG_LEVELS.includes(asString(level) ?? ''))
    throw rpcError('invalidParams', 'Unknown log level.');
  return {
    client: {
      era: 'modern',
      version,
      capabilities,
      info: isObject(info) ? info : undefined,
      logLevel: asString(level),
    },
    params: withoutMeta(params ?? {}, META.version, META.capabilities, META.clientInfo, META.logLevel),
  };
}
