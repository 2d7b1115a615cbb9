import { denied } from '../../approval/decision.js';
import { messageOf } from '../../errors.js';
import { asString, isObject, type JsonObject } from '../../json/values.js';
import type { Runtime } from '../../runtime.js';
import { StoreError } from '../../store/store.js';
import { shorten } from '../../text/visible.js';
import { refusalResult } from '../../tools/refusal.js';
import { errorResult } from '../../tools/tool.js';
import type { Exchange } from '../rpc/exchange.js';
import { headerSays, isMirrorable, mirroredArguments } from '../rpc/headers.js';
import { rpcError } from '../rpc/messages.js';
import { ServerFailure } from '../upstream/upstream.js';
import { ProxyCallHost, serverIdOf } from './call-host.js';
import type { Catalog, CatalogEntry } from './catalog.js';
import type { Client } from './client.js';
import { RESUME_TOOL, requestToResume } from './resume.js';
import { Retries } from './retries.js';
import type { Tasks } from './tasks.js';

export interface Calling {
  runtime: Runtime;
  client: Client;
  catalog: Catalog;
  tasks: Tasks;
}

interface Target {
  entry: CatalogEntry;
  args: JsonObject;
  resumes?: string;
}

function readCall(params: JsonObject = {}): { name: string; args: JsonObject } {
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
  for (const [header, value] of headers ? mirroredArguments(entry.tool.inputSchema, args) : []) {
    const sent = asString(headers?.[header]);
    const agrees = sent === undefined ? !isMirrorable(value) : headerSays(sent, value);
    if (!agrees) throw rpcError('headerMismatch', `The header ${header} does not match the arguments.`);
  }
}

async function findEntry({ catalog }: Calling, name: string, { signal }: Exchange): Promise<CatalogEntry> {
  const entry = catalog.current(name) ?? (await catalog.find(name, signal));
  if (!entry) throw rpcError('invalidParams', `Unknown tool: ${shorten(name, 200)}`);
  return entry;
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

async function execute(calling: Calling, exchange: Exchange): Promise<JsonObject> {
  const { runtime, client, catalog } = calling;
  const { name, args } = readCall(exchange.params);
  const retries = new Retries(runtime, client.caller, exchange);
  if (exchange.params?.requestState !== undefined) await retries.redeem(exchange.params.requestState);
  const { paused } = retries;

  const target: Target | { result: JsonObject } =
    name === RESUME_TOOL.name && runtime.canResume && !paused
      ? await findResumed(calling, args.requestId, exchange)
      : {
          entry: await findEntry(calling, paused?.exposed ?? name, exchange),
          args: paused?.original ?? args,
        };
  if ('result' in target) return target.result;
  const { entry, resumes } = target;
  if (entry.exposed === name) checkMirrors(exchange, target);
  if (paused && paused.serverId !== serverIdOf(entry))
    throw rpcError('invalidParams', 'Nothing more ran: the server was replaced in mid-call.');

  const origin = { by: 'the approval of the run that it continues' };
  const continues = paused && {
    callId: paused.callId,
    approval: { status: 'approved', arguments: paused.edited, origin } as const,
  };
  const host = new ProxyCallHost({
    runtime,
    client,
    entry,
    exchange,
    args: target.args,
    resumes,
    continues,
    dialog: () => retries.dialog(),
  });
  const context = {
    caller: client.caller,
    signal: exchange.signal,
    host,
    exchange: { exchange, params: retries.forwarded() },
  };
  const running = () => catalog.registry.execute(entry.exposed, target.args, context);
  const result = await runtime.telemetry
    .around(entry.tool, exchange.params, running, () => host.decided?.decision)
    .finally(() => host.turn?.release());

  const { call, decision } = host.decided ?? {};
  if (decision?.status !== 'approved' || !call)
    return (decision?.origin?.interim && retries.interim) || result;
  if (host.unanswered) await runtime.requests.spend(host.unanswered).catch(() => {});
  if (result.resultType !== 'input_required')
    return entry.source ? calling.tasks.note(entry.source.upstream, result) : result;
  const requestState = await retries
    .issue({
      kind: 'run',
      callId: call.id,
      exposed: entry.exposed,
      serverId: serverIdOf(entry),
      original: target.args === args ? undefined : target.args,
      edited: decision.arguments,
      requestState: result.requestState,
    })
    .catch((error) =>
      Promise.reject(
        new ServerFailure(`The call started and wants input, but cannot go on: ${messageOf(error)}`),
      ),
    );
  return { ...result, requestState };
}

/** Serves `tools/call`: finds the tool, and hands the call to the registry. */
export async function callTool(calling: Calling, exchange: Exchange): Promise<JsonObject> {
  try {
    return await execute(calling, exchange);
  } catch (error) {
    // As a result and not an error, so that the model reads it.
    if (error instanceof ServerFailure) return errorResult(error.message);
    if (!(error instanceof StoreError)) throw error;
    calling.runtime.log.warn(`A call was refused, as ${error.message}`);
    const origin = { by: 'the approval proxy', next: 'Tell the user, and try again later.' };
    return refusalResult(
      String(exchange.params?.name),
      denied(`The approval failed: ${error.message}`, origin),
    );
  }
}
