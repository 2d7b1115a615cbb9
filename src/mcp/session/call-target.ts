import { asString, isObject, type JsonObject } from '../../base/json/values.js';
import { shorten } from '../../base/text/visible.js';
import { errorResult, LOCAL_SERVER } from '../../call/tool.js';
import type { Exchange } from '../rpc/exchange.js';
import { headerSays, isMirrorable, mirroredArguments } from '../rpc/headers.js';
import { rpcError } from '../rpc/messages.js';
import type { Runtime } from '../runtime.js';
import type { Catalog, CatalogEntry } from './catalog.js';
import type { Client } from './client.js';
import type { PausedRun } from './continuation.js';
import { RESUME_TOOL, requestToResume } from './resume.js';
import type { Tasks } from './tasks.js';

export interface Calling {
  runtime: Runtime;
  client: Client;
  catalog: Catalog;
  tasks: Tasks;
}

export interface Target {
  entry: CatalogEntry;
  args: JsonObject;
  resumes?: string;
  /** The arguments came with this very request. */
  isAsSent?: boolean;
}

export function readCall(params: JsonObject = {}): { name: string; args: JsonObject } {
  const { name, arguments: args } = params;
  if (typeof name !== 'string') throw rpcError('invalidParams', 'A tool call needs a "name".');
  if (args != null && !isObject(args))
    throw rpcError('invalidParams', 'The "arguments" of a tool call must be an object.');
  // Some servers read keys in any letter case, and would run a call other than the one that was judged.
  const twin = Object.keys(params).find(
    (key) => key !== 'name' && key !== 'arguments' && /^(?:name|arguments)$/iu.test(key),
  );
  if (twin) throw rpcError('invalidParams', `A tool call cannot have the key "${twin}".`);
  return { name, args: args ?? {} };
}

function checkMirrors({ headers }: Exchange, { entry, args }: Target): void {
  if (!headers) return;
  for (const [header, value] of mirroredArguments(entry.tool.inputSchema, args)) {
    const sent = asString(headers[header]);
    const agrees = sent === undefined ? !isMirrorable(value) : headerSays(sent, value);
    if (!agrees) throw rpcError('headerMismatch', `The header ${header} does not match the arguments.`);
  }
}

async function findResumed(
  calling: Calling,
  requestId: unknown,
  exchange: Exchange,
): Promise<Target | { result: JsonObject }> {
  const { runtime, client, catalog } = calling;
  const found = await requestToResume(runtime.requests, requestId, client.caller);
  if ('result' in found) return found;
  const { id, payload } = found.request;
  const entry = await catalog.findOn(payload.serverId, payload.tool.name, exchange.signal);
  if (entry) return { entry, args: payload.original, resumes: id };
  return {
    result: errorResult(
      `Nothing ran: request ${id} is for the server "${payload.tool.server}". Use that server's resume_approval, or repeat the original call.`,
    ),
  };
}

export function serverIdOf({ source }: CatalogEntry): string {
  return source?.upstream.spec.id ?? LOCAL_SERVER;
}

/** The tool and the arguments that a `tools/call` stands for, or what to answer instead. */
export async function findTarget(
  calling: Calling,
  { name, args }: { name: string; args: JsonObject },
  exchange: Exchange,
  paused?: PausedRun,
): Promise<Target | { result: JsonObject }> {
  const { runtime, catalog } = calling;
  if (name === RESUME_TOOL.name && runtime.canResume && !paused)
    return findResumed(calling, args.requestId, exchange);
  const exposed = paused?.exposed ?? name;
  const entry = catalog.current(exposed) ?? (await catalog.find(exposed, exchange.signal));
  if (!entry) throw rpcError('invalidParams', `Unknown tool: ${shorten(exposed, 200)}`);
  const target = { entry, args: paused?.original ?? args, isAsSent: !paused?.original };
  if (entry.exposed === name) checkMirrors(exchange, target);
  if (paused && paused.serverId !== serverIdOf(entry))
    throw rpcError('invalidParams', 'Nothing more ran: the server was replaced in mid-call.');
  return target;
}
