import { reach, tokenNow } from './sign-in.js';

export class SignedOut extends Error {}

async function send(path: string, init: RequestInit): Promise<Response> {
  // The owner's token is for one process; after a takeover the first try fails and the second has a new one.
  for (const anew of [false, true]) {
    const token = await tokenNow(anew);
    // Known without asking, so that a sign-out holds when no proxy runs.
    if (!token) break;
    const response = await reach(path, {
      ...init,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    });
    if (response.ok) return response;
    if (response.status === 401) continue;
    const { error } = await response.json().catch(() => ({}));
    throw new Error(error ?? `The inbox answered with the status ${response.status}. Try again.`);
  }
  throw new SignedOut('You are not signed in.');
}

export async function get<T>(path: string): Promise<T> {
  return (await send(path, {})).json();
}

export async function post<T>(path: string, body: object = {}): Promise<T> {
  return (await send(path, { method: 'POST', body: JSON.stringify(body) })).json();
}

/** Calls back on each change, until the connection ends. */
export async function listen(onChange: () => void, signal: AbortSignal): Promise<void> {
  const reader = (await send('events', { signal })).body?.getReader();
  while (reader && !(await reader.read()).done) onChange();
}
