import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { asString, type JsonObject } from '../../../json/values.js';
import type { Runtime } from '../../../runtime.js';
import { isRequest, type Message } from '../../rpc/messages.js';
import { LEGACY_VERSIONS } from '../../rpc/protocol.js';
import { InFlight } from '../in-flight.js';
import { LegacyFront } from '../legacy.js';
import type { Peer } from '../outlet.js';
import { Pool } from './pool.js';
import { HttpRefusal, Reply } from './reply.js';

const MAX_UNDELIVERED = 200;

/** One legacy client's MCP session. */
class HttpSession {
  readonly front: LegacyFront;
  readonly inFlight = new InFlight();
  #standalone?: Reply;
  /** What belongs to no request, kept until the client has a stream open to carry it. */
  #undelivered: Message[] = [];

  constructor(
    runtime: Runtime,
    readonly peer: Peer,
    hello: JsonObject,
  ) {
    const send = (message: Message) => {
      if (this.#standalone?.open) this.#standalone.send(message);
      else if (this.#undelivered.push(message) > MAX_UNDELIVERED) this.#undelivered.shift();
    };
    this.front = new LegacyFront(runtime, peer, { open: true, send }, hello);
  }

  replyOn(response: ServerResponse): Reply {
    return new Reply(response, (drained) => this.front.session.pauseUntil(drained));
  }

  listenOn(response: ServerResponse): void {
    this.stopListening();
    this.#standalone = this.replyOn(response);
    this.#standalone.stream();
    for (const message of this.#undelivered.splice(0)) this.#standalone.send(message);
  }

  stopListening(): void {
    this.#standalone?.end();
  }

  close(): Promise<void> {
    this.inFlight.cancelAll();
    this.stopListening();
    return this.front.close();
  }
}

/** Streamable HTTP with sessions, as revisions 2025-03-26 to 2025-11-25 have it. */
export class LegacyEndpoint {
  readonly pool: Pool<HttpSession>;

  constructor(private readonly runtime: Runtime) {
    this.pool = new Pool(() => runtime.config.sessionIdleSeconds * 1000);
  }

  #find({ headers }: IncomingMessage, response: ServerResponse, peer: Peer): [string, HttpSession] {
    const id = asString(headers['mcp-session-id']);
    if (!id) throw new HttpRefusal(400, 'The request needs an Mcp-Session-Id header. Send initialize first.');
    const session = this.pool.get(id);
    // Another caller's session does not exist, as far as this one can tell.
    if (!session || session.peer.caller !== peer.caller)
      throw new HttpRefusal(404, 'Session not found. Send initialize again.');
    const version = asString(headers['mcp-protocol-version']);
    if (version && !LEGACY_VERSIONS.includes(version))
      throw new HttpRefusal(400, 'Unsupported MCP-Protocol-Version.');
    response.on('close', this.pool.use(id));
    return [id, session];
  }

  #open(response: ServerResponse, peer: Peer, hello: JsonObject): HttpSession {
    const id = randomUUID();
    const session = this.pool.add(id, () => new HttpSession(this.runtime, peer, hello));
    response.setHeader('mcp-session-id', id).on('close', this.pool.use(id));
    return session;
  }

  async post(
    request: IncomingMessage,
    response: ServerResponse,
    peer: Peer,
    message: Message,
  ): Promise<void> {
    const opens = isRequest(message) && message.method === 'initialize';
    const session = opens
      ? this.#open(response, peer, message.params ?? {})
      : this.#find(request, response, peer)[1];
    const { front, inFlight } = session;
    if (!isRequest(message)) {
      if (message.method === 'notifications/cancelled')
        inFlight.cancel(message.params?.requestId, message.params?.reason);
      else front.receive(message);
      return void response.writeHead(202).end();
    }
    const reply = session.replyOn(response);
    const answer = await inFlight.run(message.id, (signal) => {
      // No stream here can be resumed, so a client that drops this one has gone.
      response.on(
        'close',
        () => response.writableEnded || inFlight.cancel(message.id, 'The client has gone.'),
      );
      return front.handle(message, reply, signal);
    });
    reply.end(answer);
  }

  get(request: IncomingMessage, response: ServerResponse, peer: Peer): void {
    this.#find(request, response, peer)[1].listenOn(response);
  }

  delete(request: IncomingMessage, response: ServerResponse, peer: Peer): void {
    this.pool.remove(this.#find(request, response, peer)[0]);
    response.writeHead(200).end();
  }
}
