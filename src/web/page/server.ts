import { newToken } from './sign-in.js';

export class SignedOut extends Error {}

let token: string | undefined;

async function send(path: string, init: RequestInit): Promise<Response> {
  // A token is for one process; after a takeover the first try fails and the second has a new one.
  for (const last of [false, true]) {
    token ??= await newToken();
    const response = await fetch(`api/${path}`, {
      ...init,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    });
    if (response.ok) return response;
    if (response.status !== 401) throw new Error((await response.json()).error);
    token = undefined;
    if (last) break;
  }
  throw new SignedOut('You are not signed in.');
}

export async function get<T>(path: string): Promise<T> {
  return (await send(path, {})).json();
}

export async function post(path: string, body: object = {}): Promise<void> {
  await send(path, { method: 'POST', body: JSON.stringify(body) });
}

/** Calls back on each change, until the connection ends. */
export async function listen(onChange: () => void, signal: AbortSignal): Promise<void> {
  const reader = (await send('events', { signal })).body?.getReader();
  while (reader && !(await reader.read()).done) onChange();
}
