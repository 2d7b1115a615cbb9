import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A server on loopback for one test. `handle` also gets the body. Resolves to its origin. */
export async function serve(handle, port = 0) {
  const server = createServer(async (incoming, response) =>
    handle(incoming, response, await text(incoming).catch(() => '')),
  );
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

export function json(response, body, status = 200) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** Unlike fetch, it sends any Host header. */
export async function statusWith(url, headers, method = 'GET') {
  const [response] = await once(request(url, { method, headers, agent: false }).end(), 'response');
  return response.resume().statusCode;
}
