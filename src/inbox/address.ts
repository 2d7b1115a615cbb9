import { randomBytes } from 'node:crypto';
import { codeOf } from '../base/errors.js';
import { asObject } from '../base/json/values.js';
import { issueHandle } from '../store/handles.js';
import type { Store } from '../store/store.js';
import { ownerKey, proof, sameSecret } from './key.js';

export interface InboxSettings {
  port: number;
  host: string;
  notify: boolean;
  publicUrl?: string;
}

export const TICKET_BINDING = 'inbox ticket';
const TICKET_SECONDS = 120;

export function localUrlOf({ host, port }: InboxSettings): string {
  const name = host === '0.0.0.0' ? '127.0.0.1' : host === '::' ? '::1' : host;
  return `http://${name.includes(':') ? `[${name}]` : name}:${port}`;
}

export function inboxUrlOf(settings: InboxSettings): string | undefined {
  return settings.publicUrl ?? (settings.port === 0 ? undefined : localUrlOf(settings));
}

type Holder = { kind: 'nobody' | 'stranger' } | { kind: 'inbox'; tabs: number };

/** Who has the port. An inbox of this user proves that it knows the key; the key itself is never sent. */
export async function findHolder(settings: InboxSettings): Promise<Holder> {
  const nonce = randomBytes(16).toString('hex');
  const expected = proof(ownerKey(), 'server', settings.port, nonce);
  const { fetch } = await import('../base/http/fetch.js');
  try {
    const response = await fetch(`${localUrlOf(settings)}/api/hello?nonce=${nonce}`, {
      redirect: 'manual',
      direct: true,
      signal: AbortSignal.timeout(5000),
    });
    const hello = asObject(await response.json());
    return sameSecret(String(hello.proof), expected)
      ? { kind: 'inbox', tabs: Number(hello.tabs) }
      : { kind: 'stranger' };
  } catch (error) {
    return { kind: codeOf(error) === 'ECONNREFUSED' ? 'nobody' : 'stranger' };
  }
}

/** Other programs can read a command line, so the browser is given a ticket that is good once, and not the key. */
export async function openInbox(settings: InboxSettings, store: Store): Promise<void> {
  const ticket = await issueHandle(store, TICKET_BINDING, true, TICKET_SECONDS);
  const { openInBrowser } = await import('../base/system/browser.js');
  await openInBrowser(new URL(`${localUrlOf(settings)}/#ticket=${ticket}`));
}

export async function openInboxIfUnwatched(settings: InboxSettings, store: Store): Promise<void> {
  if (settings.port === 0) return;
  const holder = await findHolder(settings);
  if (holder.kind !== 'inbox')
    throw new Error(
      `port ${settings.port} is not served by this user's inbox. Answer with "review", or set inbox.port.`,
    );
  if (holder.tabs === 0) await openInbox(settings, store);
}
