import { stringify } from '../../base/json/values.js';
import { untilAborted } from '../../base/time.js';
import { decode } from '../rpc/decode.js';
import type { Runtime } from '../runtime.js';
import type { Peer } from './outlet.js';
import { PipeClient } from './pipe.js';

/** A server-side transport of either line of the official SDK, such as one end of an `InMemoryTransport` pair. */
export interface Transport {
  start(): Promise<void>;
  send(message: never): Promise<void>;
  close(): Promise<void>;
  onmessage?: (message: never) => void;
  onclose?: () => void;
}

/** @internal Resolves when the transport closes or the proxy stops. */
export async function serveTransport(runtime: Runtime, peer: Peer, transport: Transport): Promise<void> {
  const closed = new AbortController();
  const client = new PipeClient(runtime, peer, {
    open: true,
    // Through text, so that both sides get plain JSON of their own.
    send: (message) => void transport.send(JSON.parse(stringify(message)) as never).catch(() => {}),
  });
  transport.onmessage = (message) => client.receive(decode(stringify(message), false));
  transport.onclose = () => closed.abort();
  await transport.start();
  await untilAborted(closed.signal, runtime.draining);
  await client.close();
  if (!closed.signal.aborted) await transport.close();
}
