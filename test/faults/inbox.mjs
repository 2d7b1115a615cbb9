import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inTime, proof } from './support.mjs';

/** The inbox's API as its page uses it, whichever proxy serves it at the moment. */
export class Inbox {
  #token;
  #looking;
  #known = new Set();
  #byStory = new Map();

  constructor({ workspace, playing }) {
    this.playing = playing;
    this.url = `http://127.0.0.1:${workspace.config.inbox.port}/api`;
    this.keyFile = path.join(workspace.state, 'inbox.key');
  }

  /** With no `status`, the connection failed, and the request may or may not have been carried out. */
  send(route, body) {
    const sent = this.#send(route, body).catch(() => ({}));
    return inTime(`the inbox to answer ${route}`, sent);
  }

  async #send(route, body) {
    const response = await fetch(`${this.url}/${route}`, {
      method: body ? 'POST' : 'GET',
      body: body && JSON.stringify(body),
      headers: { authorization: `Bearer ${this.#token}` },
    });
    // Each process that takes the port over has a new challenge.
    if (response.status === 401) {
      const { challenge, port } = await (await fetch(`${this.url}/hello`)).json();
      this.#token = proof(readFileSync(this.keyFile, 'utf8'), 'page', port, challenge);
    }
    return { status: response.status, body: await response.json() };
  }

  /** The first request that a story opened, if it has opened one by the time that `callsEnded` resolves. */
  async find(name, callsEnded) {
    let ended = false;
    callsEnded.then(() => {
      ended = true;
    });
    // The look that was under way when the calls ended may have come too early, so one more follows.
    for (let lastLooks = 2; lastLooks > 0 && !this.#byStory.has(name); ) {
      if (ended) lastLooks--;
      this.#looking ??= this.#look().finally(() => {
        this.#looking = undefined;
      });
      await this.#looking;
    }
    return this.#byStory.get(name);
  }

  /** One look serves all stories that wait. */
  async #look() {
    await sleep(25);
    const listed = (await this.send('state')).body?.requests ?? [];
    const ids = listed.map(({ id }) => id).filter((id) => !this.#known.has(id));
    this.#known = new Set(listed.map(({ id }) => id).filter((id) => this.#known.has(id)));
    for (const name of this.#byStory.keys()) if (!this.playing.has(name)) this.#byStory.delete(name);
    const { status, body } = ids.length > 0 ? await this.send(`requests?ids=${ids.slice(-200)}`) : {};
    for (const { id, revision, argumentsText } of status === 200 ? body : []) {
      const shown = JSON.parse(argumentsText);
      this.#known.add(id);
      if (!this.#byStory.has(shown.story)) this.#byStory.set(shown.story, { id, revision, shown });
    }
  }
}
