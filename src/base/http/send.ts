import type { IncomingHttpHeaders } from 'node:http';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { PROGRAM, VERSION } from '../about.js';
import { codeOf, messageOf } from '../errors.js';
import { unlessAborted } from '../time.js';
import { dispatcherFor } from './dispatcher.js';

const MAX_REDIRECTS = 5;
const DECODERS = new Map<unknown, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

interface Outgoing {
  method: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** The only time limit, once connected. */
  signal?: AbortSignal;
  /** Hands back every redirect, where some are otherwise followed. */
  manualRedirects?: boolean;
  /** Never through a proxy. */
  direct?: boolean;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  /** Decompressed. Read it or destroy it. */
  body: Readable;
}

/** No reply came. Unless the body was `sent`, the other side cannot have acted on it. Users of `fetch` expect a `TypeError`. */
export class NoReply extends TypeError {
  readonly code: unknown;

  constructor(
    error: unknown,
    readonly sent: boolean,
  ) {
    const code = codeOf(error);
    const untrusted = /SELF_SIGNED|UNABLE_TO_(?:GET_ISSUER|VERIFY)/.test(String(code));
    super(messageOf(error) + (untrusted ? ' (name a private CA in NODE_EXTRA_CA_CERTS)' : ''));
    this.code = code;
  }
}

function headersFor({ username, password }: URL, given: Outgoing['headers'] = {}): Record<string, string> {
  const headers: Record<string, string> = { 'user-agent': `${PROGRAM}/${VERSION}` };
  if (username || password) {
    const pair = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
    headers.authorization = `Basic ${Buffer.from(pair).toString('base64')}`;
  }
  for (const [name, value] of Object.entries(given)) headers[name.toLowerCase()] = value;
  return headers;
}

async function sendOnce(url: URL, { method, headers, body, signal, direct }: Outgoing): Promise<Reply> {
  let sent = false;
  // undici asks for the bytes only when it has a connection to write them to.
  function* watched(bytes: string | Uint8Array) {
    sent = true;
    yield typeof bytes === 'string' ? Buffer.from(bytes) : bytes;
  }
  try {
    const replied = (await dispatcherFor(url, direct)).request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: method as Dispatcher.HttpMethod,
      headers: {
        ...headersFor(url, headers),
        ...(body && { 'content-length': String(Buffer.byteLength(body)) }),
      },
      // Its types leave out the iterables that its manual lists.
      body: body && (watched(body) as unknown as Readable),
      signal,
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    // undici itself does not notice the signal while it is connecting.
    const reply = await unlessAborted(replied, signal);
    const decoder = DECODERS.get(String(reply.headers['content-encoding']).toLowerCase());
    const stream: Readable = decoder ? pipeline(reply.body, decoder(), () => {}) : reply.body;
    return { status: reply.statusCode, headers: reply.headers, body: stream.on('error', () => {}) };
  } catch (error) {
    throw new NoReply(error, sent);
  }
}

/**
 * Sends a request once. A request with a body follows only 307 and 308, which say that it was not carried out, and only
 * within its origin. A GET may be led elsewhere, but never from https to http, and it then leaves its headers behind.
 */
export async function send(url: URL, request: Outgoing, redirects = 0): Promise<Reply> {
  const reply = await sendOnce(url, request);
  const reads = request.method === 'GET';
  const moved = (reads ? [301, 302, 303, 307, 308] : [307, 308]).includes(reply.status);
  const next = moved && reply.headers.location && URL.parse(reply.headers.location, url.href);
  if (!next || request.manualRedirects || redirects >= MAX_REDIRECTS) return reply;
  const stays = next.origin === url.origin;
  if (!stays && !(reads && ['https:', url.protocol].includes(next.protocol))) return reply;
  reply.body.destroy();
  const headers = stays ? request.headers : { accept: request.headers?.accept ?? '*/*' };
  return send(next, { ...request, headers }, redirects + 1);
}
