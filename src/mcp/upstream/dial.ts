import type { Log } from '../../base/log.js';
import type { ServerSpec } from '../../call/server.js';
import type { Store } from '../../store/store.js';
import type { ClientInfo } from '../rpc/exchange.js';
import type { Era } from '../rpc/protocol.js';
import type { Connection } from './connection.js';
import { type Greeting, greet } from './handshake.js';
import { type Link, type LinkEvents, UpstreamError } from './link.js';
import { stdioLink } from './stdio-link.js';

interface Dialing {
  spec: ServerSpec;
  client: ClientInfo;
  /** The era that worked last time. */
  known?: Era;
  log: Log;
  store: Store;
  connect(open: (events: LinkEvents) => Link): Connection;
}

/** Finds the transport and the era that the server speaks. The client's own era is tried first, as it loses least. */
export async function dial({
  spec,
  client,
  known,
  log,
  store,
  connect,
}: Dialing): Promise<[Connection, Greeting]> {
  const { target, protocol } = spec;
  if ('problem' in target) throw new UpstreamError(target.problem, 'not sent');
  const first = protocol === 'auto' ? (known ?? client.era) : protocol;
  const attempt = async (
    open: (events: LinkEvents) => Link,
    legacyOnly = false,
  ): Promise<[Connection, Greeting]> => {
    const era = legacyOnly ? 'legacy' : first;
    const connection = connect(open);
    try {
      return [connection, await greet(connection, client, era, legacyOnly || protocol !== 'auto')];
    } catch (error) {
      connection.close();
      throw error;
    }
  };

  if ('command' in target) {
    const open = (events: LinkEvents) => stdioLink(target, events, (line) => log.info(line));
    return attempt(open).catch((error) => {
      // Some legacy servers exit when they are probed.
      const probed =
        protocol === 'auto' &&
        first === 'modern' &&
        error instanceof UpstreamError &&
        error.delivery === 'unknown';
      return probed ? attempt(open, true) : Promise.reject(error);
    });
  }

  if ('server' in target) {
    const { linkTo } = await import('./in-process-link.js');
    return attempt(linkTo(await target.server()));
  }

  const { dialRemote } = await import('./dial-remote.js');
  return dialRemote({ name: spec.name, target, store }, attempt);
}
