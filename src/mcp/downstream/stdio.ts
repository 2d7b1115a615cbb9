import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { settlesWithin, untilAborted } from '../../base/time.js';
import { MessageWriter, readMessages } from '../rpc/lines.js';
import type { Runtime } from '../runtime.js';
import type { Peer } from './outlet.js';
import { PipeClient } from './pipe.js';

const MAX_BACKLOG_BYTES = 4 * 1024 * 1024;

/** Resolves when the client has gone or the proxy stops, and the upstreams have been stopped. */
export async function serveStdio(
  runtime: Runtime,
  peer: Peer,
  input: Readable,
  output: Writable,
): Promise<void> {
  const gone = new AbortController();
  let congested = false;
  const writer = new MessageWriter(output, async () => {
    if (congested || output.writableLength < MAX_BACKLOG_BYTES) return;
    congested = true;
    const drained = once(output, 'drain').catch(() => {});
    input.pause();
    await (client.session?.pauseUntil(drained) ?? drained);
    congested = false;
    input.resume();
  });
  const client = new PipeClient(runtime, peer, { open: true, send: (message) => writer.send(message) });
  readMessages(input, true, (message) => gone.signal.aborted || client.receive(message));
  const leave = () => gone.abort();
  input.on('end', leave).on('error', leave);
  output.on('error', leave);

  await untilAborted(gone.signal, runtime.draining);
  leave();
  await client.close();
  writer.flush();
  input.pause();
  await settlesWithin(new Promise((resolve) => output.write('', resolve)), 1000);
}
