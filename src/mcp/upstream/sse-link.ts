import { messageOf } from '../../base/errors.js';
import { stringify } from '../../base/json/values.js';
import { decode } from '../rpc/decode.js';
import { type HttpClient, isEventStream } from './http-client.js';
import { HttpStatusError, type Link, type LinkEvents, SessionLost, UpstreamError } from './link.js';

/** The HTTP+SSE transport of revision 2024-11-05: one stream down, and an address to post to. */
export function sseLink(client: HttpClient, events: LinkEvents): Link {
  const endpoint = new Promise<URL>((resolve, reject) => {
    const listen = async () => {
      const response = await client.send({ method: 'GET', headers: { accept: 'text/event-stream' } });
      if (!isEventStream(response)) throw new HttpStatusError(response.status, 'it is not an MCP endpoint');
      await client.readEvents(response, ({ event = 'message', data }) => {
        if (event === 'message') events.message(decode(data, false));
        if (event !== 'endpoint') return;
        const url = URL.parse(data, client.url.href);
        // The configured headers and the token would go wherever it points.
        if (url?.origin === client.url.origin) resolve(url);
        else reject(new UpstreamError('it named an endpoint on another origin', 'not sent'));
      });
      throw new UpstreamError('its event stream ended', 'unknown');
    };
    listen().catch((error) => {
      reject(error);
      events.closed(error instanceof UpstreamError ? error : new UpstreamError(messageOf(error), 'unknown'));
    });
  });
  endpoint.catch(() => {});

  return {
    streams: false,
    async send(message) {
      const headers = { 'content-type': 'application/json' };
      const { status, body } = await client.send({
        method: 'POST',
        url: await endpoint,
        headers,
        body: stringify(message),
      });
      body.resume();
      if (status >= 300) throw status === 404 ? new SessionLost() : new HttpStatusError(status, '');
    },
    throttle: (paused) => client.throttle(paused),
    close: async () => client.close(),
  };
}
