import { sha256 } from '../../base/json/digest.js';

/** Leaves room for the server name that some clients add in front. */
const MAX_LENGTH = 48;

interface Named {
  server: string;
  name: string;
}

interface Namespace {
  name: string;
  prefix?: boolean;
}

const safe = (text: string) => text.replace(/[^A-Za-z0-9_-]/g, '_');

/**
 * The names that clients see. `items` come in the config's order of servers, and `taken` are the proxy's own.
 * A prefixed name depends on the config and on its own server's list, never on which other servers have started.
 */
export function exposeNames<Item extends Named>(
  items: Item[],
  servers: Namespace[],
  taken: Iterable<string> = [],
): Map<string, Item> {
  const prefixed = new Set(
    servers.filter(({ prefix }) => prefix ?? servers.length > 1).map(({ name }) => name),
  );
  const wanted = ({ server, name }: Named) => (prefixed.has(server) ? safe(`${server}__${name}`) : name);
  const exact = (item: Named) =>
    !prefixed.has(item.server) || wanted(item) === `${item.server}__${item.name}`;
  const inOthersSpace = (item: Named) =>
    [...prefixed].some((other) => {
      if (other === item.server || !wanted(item).startsWith(`${safe(other)}__`)) return false;
      const yields =
        safe(other) === safe(item.server)
          ? safe(item.server) !== item.server
          : other.length > item.server.length;
      return yields || !prefixed.has(item.server);
    });

  const used = new Set(taken);
  const names = new Map<Item, string>();
  for (const item of [...items.filter(exact), ...items.filter((item) => !exact(item))]) {
    const name = wanted(item);
    const fits =
      !used.has(name) && !inOthersSpace(item) && !(prefixed.has(item.server) && name.length > MAX_LENGTH);
    const hash = fits ? '' : sha256(JSON.stringify([item.server, item.name])).slice(0, 8);
    const exposed = fits ? name : `${safe(name).slice(0, MAX_LENGTH - hash.length - 1)}_${hash}`;
    if (!used.has(exposed)) names.set(item, exposed);
    used.add(exposed);
  }
  return new Map(
    items.flatMap((item) => (names.has(item) ? [[names.get(item) as string, item] as const] : [])),
  );
}
