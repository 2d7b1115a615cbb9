import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, UsageError, UserError } from '../../../base/errors.js';
import { isLoopback } from '../../../base/http/loopback.js';
import { MAX_MESSAGE_BYTES } from '../../../base/json/size.js';
import { asString } from '../../../base/json/values.js';
import { settlesWithin, untilAborted } from '../../../base/time.js';
import { Batch, decodeBody, membersOf, TOO_LARGE, Unreadable } from '../../rpc/decode.js';
import type { Message } from '../../rpc/messages.js';
import { LEGACY_VERSIONS, META, metaOf } from '../../rpc/protocol.js';
import type { Runtime } from '../../runtime.js';
import { isModern } from '../envelope.js';
import type { Peer } from '../outlet.js';
import { Authenticator, METADATA_PATH, resourceMetadata } from './auth.js';
import { LegacyEndpoint } from './legacy.js';
import { ModernEndpoint } from './modern.js';
import { HttpRefusal, refuse, sendJson, type Visit } from './reply.js';

/** Inside the 30 seconds that orchestrators commonly allow. */
const DRAIN_MS = 25_000;

interface HttpOptions {
  port: number;
  /** Loopback unless set. Any other address needs `auth` in the config. */
  host?: string;
}

class McpServer {
  readonly #legacy: LegacyEndpoint;
  readonly #modern: ModernEndpoint;
  readonly #authenticator: Authenticator;
  #active = 0;
  #onIdle?: () => void;

  constructor(
    private readonly runtime: Runtime,
    private readonly host: string,
    private readonly caller: string | undefined,
  ) {
    this.#legacy = new LegacyEndpoint(runtime);
    this.#modern = new ModernEndpoint(runtime);
    this.#authenticator = new Authenticator(runtime.store);
  }

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url?.split('?')[0] ?? '';
    const { auth } = this.runtime.config;
    if (path === '/healthz') return sendJson(response, 200, { ok: true });
    if (path === '/readyz') return this.#readiness(response);
    this.#checkAddress(request);
    if (path === '/metrics')
      return void response
        .setHeader('content-type', 'text/plain; version=0.0.4; charset=utf-8')
        .end(await this.runtime.telemetry.metrics());
    const resource = auth?.publicUrl ?? `http://${request.headers.host}/mcp`;
    if (auth?.jwt && path.startsWith(METADATA_PATH))
      return sendJson(response, 200, resourceMetadata(auth.jwt, resource));
    if (path !== '/mcp') throw new HttpRefusal(404, 'MCP is served at /mcp.');
    // A reload must not open to the network a port that was bound behind authentication.
    if (!auth && !isLoopback(this.host)) throw new HttpRefusal(503, 'The config no longer has "auth".');

    const peer: Peer = auth
      ? {
          caller: await this.#authenticator.callerOf(request.headers.authorization, auth, resource),
          authenticated: true,
        }
      : { caller: this.caller, authenticated: false };
    const visit = { peer, headers: request.headers, response };
    if (request.method === 'POST') return this.#post(visit, request);
    const hasSession = 'mcp-session-id' in request.headers;
    if (hasSession && request.method === 'GET') return this.#legacy.get(visit);
    if (hasSession && request.method === 'DELETE') return this.#legacy.delete(visit);
    throw new HttpRefusal(405, 'Send MCP messages with POST.', { allow: 'POST' });
  }

  /** Keeps web pages out, also those that reach loopback by a name of their own. */
  #checkAddress({ headers }: IncomingMessage): void {
    const { auth } = this.runtime.config;
    const own = auth?.publicUrl && new URL(auth.publicUrl);
    const isOurs = (url: URL | null) =>
      !!url && (isLoopback(url.hostname) || (!!own && url.hostname === own.hostname));
    // Off loopback the names of a replica cannot be known, and every call needs a token.
    const host = URL.parse(`http://${headers.host}`);
    if (!host || (isLoopback(this.host) && !isOurs(host)))
      throw new HttpRefusal(403, 'This Host is not served here.');
    if (headers.origin !== undefined && !isOurs(URL.parse(headers.origin)))
      throw new HttpRefusal(403, 'This Origin is not served here.');
  }

  async #readiness(response: ServerResponse): Promise<void> {
    const { store, draining } = this.runtime;
    const reachable = await store
      .read((db) => db.selectFrom('store_version').selectAll().execute())
      .then(
        () => true,
        () => false,
      );
    const ok = reachable && !draining.aborted;
    sendJson(response, ok ? 200 : 503, { ok, store: reachable, draining: draining.aborted });
  }

  async #post(visit: Visit, request: IncomingMessage): Promise<void> {
    const { headers, response } = visit;
    if (!/^application\/json\b/i.test(headers['content-type'] ?? ''))
      throw new HttpRefusal(415, 'The body must be application/json.');
    if (Number(headers['content-length']) > MAX_MESSAGE_BYTES)
      throw new HttpRefusal(413, `The message was refused, and nothing ran: ${TOO_LARGE}.`);
    const message = await decodeBody(request, true);
    const batch = message instanceof Batch && 'mcp-session-id' in headers ? message : undefined;
    if (message instanceof Unreadable && !batch)
      return sendJson(response, message.cause === TOO_LARGE ? 413 : 400, message.reply());
    if (response.destroyed) return;
    const calls = membersOf(message).some((member) => 'method' in member && member.method === 'tools/call');
    if (this.runtime.draining.aborted && calls)
      throw new HttpRefusal(503, 'Nothing ran: this proxy is stopping.', {
        'retry-after': '1',
        connection: 'close',
      });

    this.#active++;
    const closed = new Promise((resolve) => response.on('close', resolve));
    const served = batch ? this.#legacy.post(visit, batch) : this.#serve(visit, message as Message);
    // A call may outlast its connection.
    Promise.allSettled([served, closed]).then(() => --this.#active === 0 && this.#onIdle?.());
    await served;
  }

  async #serve(visit: Visit, message: Message): Promise<void> {
    const { headers, response } = visit;
    const version = asString(headers['mcp-protocol-version']);
    const claimsModern = version !== undefined && !LEGACY_VERSIONS.includes(version);
    const modern =
      message.method === 'initialize'
        ? claimsModern && META.version in metaOf(message.params)
        : isModern(message) || (claimsModern && !('mcp-session-id' in headers));
    await (modern ? this.#modern : this.#legacy)
      .post(visit, message)
      .catch((error) => refuse(response, error, message.id));
  }

  /** Lets the calls that are running finish. Held calls have answered `pending` by now. */
  async drain(): Promise<void> {
    const idle = new Promise<void>((resolve) => {
      this.#onIdle = resolve;
    });
    if (this.#active > 0) await settlesWithin(idle, DRAIN_MS);
    await Promise.all([this.#legacy.pool.close(), this.#modern.pool.close()]);
  }
}

/** `stopped` resolves after the proxy has begun to stop and this server has drained. */
export async function serveHttp(
  runtime: Runtime,
  { port, host = '127.0.0.1' }: HttpOptions,
  caller?: string,
): Promise<{ url: string; stopped: Promise<void> }> {
  if (!isLoopback(host) && !runtime.config.auth) {
    throw new UsageError(
      `Refusing to serve on ${host} with no authentication.`,
      'Add "auth" to the config, or use a loopback address.',
    );
  }
  const mcp = new McpServer(runtime, host, caller);
  await runtime.telemetry.startMetrics();
  // Longer than a balancer's idle time, so that it is never this side that closes a connection about to be used.
  const server = createServer({ keepAliveTimeout: 75_000 }, (request, response) => {
    mcp.handle(request, response).catch((error) => {
      if (error instanceof HttpRefusal && error.status === 503) runtime.log.warn(error.message);
      refuse(response, error);
    });
  });
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw new UserError(
      `Cannot listen on ${host}:${port}: ${messageOf(error)}`,
      'Choose another port, or stop what is using this one.',
    );
  });
  const stopped = untilAborted(runtime.draining).then(async () => {
    runtime.log.info('Stopping, once the running calls have finished');
    await mcp.drain();
    server.close().closeAllConnections();
  });
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/mcp`,
    stopped,
  };
}
