/** The owner's key cannot be read back once stored, and is never sent: the page only signs with it. */
type Credential = CryptoKey | string;

function stored<T>(mode: IDBTransactionMode, use: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open('inbox');
    opening.onupgradeneeded = () => opening.result.createObjectStore('keys');
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction('keys', mode);
      const request = use(transaction.objectStore('keys'));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onerror = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

const bytes = (text: string) => new TextEncoder().encode(text);

export async function keepCredential(credential: Credential | undefined): Promise<void> {
  await stored('readwrite', (store) => store.put(credential, 'key'));
}

const keptCredential = () => stored<Credential | undefined>('readonly', (store) => store.get('key'));

export const hasApproverKey = async () => typeof (await keptCredential()) === 'string';

async function redeem(ticket: string): Promise<string | undefined> {
  const response = await fetch('api/ticket', { method: 'POST', body: ticket });
  return response.ok ? (await response.json()).key : undefined;
}

/** Takes what a sign-in link carries, and removes it from the address bar. */
export async function followSignInLink(): Promise<void> {
  const link = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, '', location.pathname);
  const ticket = link.get('ticket');
  const ownerKey = ticket ? await redeem(ticket) : link.get('key');
  const approverKey = link.get('approver');
  if (approverKey) await keepCredential(approverKey);
  if (ownerKey)
    await keepCredential(
      await crypto.subtle.importKey('raw', bytes(ownerKey), { name: 'HMAC', hash: 'SHA-256' }, false, [
        'sign',
      ]),
    );
}

/** The bearer token for the process that serves the page now. */
export async function newToken(): Promise<string> {
  const credential = await keptCredential();
  if (typeof credential !== 'object') return credential ?? 'none';
  const { challenge } = await (await fetch('api/hello')).json();
  const signature = await crypto.subtle.sign(
    'HMAC',
    credential,
    bytes(`page:${location.port || 80}:${challenge}`),
  );
  return [...new Uint8Array(signature)].map((byte) => byte.toString(16).padStart(2, '0')).join('');
}
