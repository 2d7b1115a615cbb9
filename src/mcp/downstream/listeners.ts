import { asList, asObject, isObject, type JsonObject } from '../../base/json/values.js';
import { untilAborted } from '../../base/time.js';
import { type Id, notification, rpcError } from '../rpc/messages.js';
import { LIST_CHANGES, META, withMeta } from '../rpc/protocol.js';
import type { Session } from '../session/session.js';
import type { Leg } from './modern-exchange.js';

interface Listener {
  methods: Set<string>;
  uris: string[];
  send(method: string, params?: JsonObject): void;
}

/** A modern client's open `subscriptions/listen` requests, which are its only way to hear of changes. */
export class Listeners {
  readonly #open = new Set<Listener>();

  notify(method: string, params?: JsonObject): void {
    for (const { methods, uris, send } of this.#open) {
      // An update may be for a part of the resource that was subscribed to.
      const subscribed =
        method === 'notifications/resources/updated' &&
        uris.some((uri) => String(params?.uri).startsWith(uri));
      if (subscribed || methods.has(method)) send(method, params);
    }
  }

  /** Resolves when the client ends it, or the proxy stops. */
  async listen(session: Session, id: Id, { params, outlet, signal }: Leg): Promise<JsonObject> {
    const wanted = params.notifications;
    if (!isObject(wanted)) throw rpcError('invalidParams', 'The request needs "notifications".');
    const { capabilities } = await session.describe();
    const lists = Object.entries(LIST_CHANGES).filter(
      ([list, field]) => wanted[field] === true && asObject(capabilities[list]).listChanged,
    );
    const asked = asObject(capabilities.resources).subscribe ? asList(wanted.resourceSubscriptions) : [];
    const subscribed = await Promise.all(
      asked.map((uri) =>
        session.resources.subscribe({ uri }).then(
          () => String(uri),
          () => [],
        ),
      ),
    );
    const uris = subscribed.flat();
    // The client is told of changes to the list as it stands now.
    if (wanted.toolsListChanged) await session.catalog.list();

    const tag = { [META.subscription]: id };
    const listener: Listener = {
      uris,
      methods: new Set(lists.map(([list]) => `notifications/${list}/list_changed`)),
      send: (method, fields) => outlet.send(notification(method, withMeta(fields, tag))),
    };
    const notifications = {
      ...Object.fromEntries(lists.map(([, field]) => [field, true])),
      ...(uris.length > 0 && { resourceSubscriptions: uris }),
    };
    listener.send('notifications/subscriptions/acknowledged', { notifications });
    this.#open.add(listener);
    await untilAborted(signal, session.runtime.draining);
    this.#open.delete(listener);
    for (const uri of uris) session.resources.unsubscribe({ uri }, true).catch(() => {});
    return { _meta: tag };
  }
}
