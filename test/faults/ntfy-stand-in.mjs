import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** Like the real server's, its memory is not endless. */
const PRESSES_KEPT = 40;

const lineOf = (event) => `${JSON.stringify(event)}\n`;

/** As much of an ntfy server as the proxy uses, and the phone that shows its notifications. */
export class NtfyStandIn {
  /** By id: the notifications that are not yet cleared. */
  #shown = new Map();
  #presses = [];
  #listeners = new Set();
  #server = createServer((request, response) =>
    // A proxy may be killed in the middle of a request.
    text(request).then(
      (body) => this.#serve(request, body, response),
      () => response.destroy(),
    ),
  );

  async start() {
    await once(this.#server.listen(0, '127.0.0.1').unref(), 'listening');
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  #serve({ method, url }, body, response) {
    const [, topic, id] = url.split('/');
    if (method === 'GET') return this.#subscribe(response);
    if (method === 'PUT') this.#shown.delete(id);
    else if (topic) this.#publishPress(body);
    else {
      const notification = JSON.parse(body);
      this.#shown.set(notification.sequence_id, notification);
    }
    response.end('{}');
  }

  /** Each new listener gets the old presses again. */
  #subscribe(response) {
    this.#listeners.add(response.on('close', () => this.#listeners.delete(response)));
    response.write([lineOf({ event: 'open' }), ...this.#presses].join(''));
  }

  #publishPress(message) {
    const line = lineOf({ event: 'message', message });
    this.#presses = [...this.#presses, line].slice(-PRESSES_KEPT);
    for (const listener of this.#listeners) listener.write(line);
  }

  cutListeners() {
    for (const listener of this.#listeners) listener.destroy();
  }

  withButtons() {
    return [...this.#shown.values()].filter(({ actions }) => actions.length > 0);
  }

  /** The notifications that name a story, the oldest first. */
  about(name) {
    const pattern = new RegExp(`\\b${name}\\b`);
    return this.withButtons().filter(({ message }) => pattern.test(message));
  }

  isShown({ sequence_id }) {
    return this.#shown.has(sequence_id);
  }

  async press({ actions }, label) {
    const { url, method, body } = actions.find((action) => action.label === label);
    await (await fetch(url, { method, body })).text();
  }
}
