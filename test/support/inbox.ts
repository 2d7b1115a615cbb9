import { readFileSync } from 'node:fs';
import { proof } from '../../src/inbox/key.js';
import { freePort, Sandbox, until } from './sandbox.js';

export async function sandboxWithInbox(config = {}) {
  const port = await freePort();
  return Object.assign(new Sandbox({ ...config, inbox: { port, notify: false, ...config.inbox } }), {
    inbox: `http://127.0.0.1:${port}`,
  });
}

/** Calls the inbox's API as the page does: with an approver's key, or else as the owner. */
export async function inboxApi(box, path, body = undefined, key = undefined) {
  const { challenge, port } = await until(() =>
    fetch(`${box.inbox}/api/hello`).then(
      (response) => response.json(),
      () => false,
    ),
  );
  const token = key ?? proof(readFileSync(`${box.state}/inbox.key`, 'utf8'), 'page', port, challenge);
  const response = await fetch(`${box.inbox}/api/${path}`, {
    method: body ? 'POST' : 'GET',
    body: body && JSON.stringify(body),
    headers: { authorization: `Bearer ${token}` },
  });
  return { http: response.status, ...(await response.json()) };
}
