import type { Readable } from 'node:stream';
import { send } from './send.js';

const DEFAULT_LIMIT_MS = 30_000;

/**
 * `fetch` over `send`, for all that the program asks of the network. With no `signal` it gives up after 30 seconds.
 * It fails with the signal's reason, or with a `NoReply` that names the cause.
 */
export async function fetch(
  input: string | URL | Request,
  init: RequestInit & { direct?: boolean } = {},
): Promise<Response> {
  const request = new Request(input, init);
  const signal =
    init.signal ?? (input instanceof Request ? input.signal : AbortSignal.timeout(DEFAULT_LIMIT_MS));
  const { status, headers, body } = await send(new URL(request.url), {
    method: request.method,
    headers: Object.fromEntries(request.headers),
    body: request.body ? new Uint8Array(await request.arrayBuffer()) : undefined,
    signal,
    manualRedirects: request.redirect !== 'follow',
    direct: init.direct,
  }).catch((error) => Promise.reject(signal.aborted ? signal.reason : error));
  const empty = [204, 205, 304].includes(status);
  if (empty) body.resume();
  return new Response(empty ? null : webStreamOf(body), {
    status,
    headers: Object.entries(headers).flatMap(([name, values = []]) =>
      [values].flat().map((value): [string, string] => [name, value]),
    ),
  });
}

/** By hand, since `Readable.toWeb` is experimental in Node 20. */
function webStreamOf(body: Readable): ReadableStream<Uint8Array> {
  const chunks = body[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void body.destroy(),
  });
}
