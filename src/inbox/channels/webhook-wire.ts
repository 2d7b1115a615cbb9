import { Webhook } from 'standardwebhooks';
import * as z from 'zod';
import { fetch } from '../../base/http/fetch.js';
import { parseJson } from '../../base/json/parse.js';
import { type JsonObject, stringify } from '../../base/json/values.js';
import { clock } from '../../base/time.js';

const ATTEMPT_MS = 30_000;
export const MAX_ANSWER_BYTES = 64 * 1024;

const answerSchema = z.object({
  status: z.enum(['approved', 'denied']),
  reason: z.string().max(2000).optional(),
  requestId: z.string().optional(),
});

export type ServiceAnswer = z.infer<typeof answerSchema>;

/** Worth another try: the service is down or busy. */
export class Unreached extends Error {}

function answerIn(text: string): ServiceAnswer {
  const value = parseJson(text, { uniqueKeys: true });
  // The service sees masked arguments, so it cannot edit; approving the unedited call is not what it meant.
  if (Object.hasOwn(Object(value), 'arguments')) throw new Error('a service cannot change the arguments');
  const { data } = answerSchema.safeParse(value);
  if (!data) throw new Error('its answer has no "status" of "approved" or "denied"');
  return data;
}

async function bodyOf(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_ANSWER_BYTES) throw new Error('its answer is over 64 KiB');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** One signed POST. Resolves to nothing when the service will answer later. */
export async function post(
  url: string,
  secret: string,
  id: string,
  event: JsonObject,
): Promise<ServiceAnswer | undefined> {
  const body = stringify(event);
  const now = new Date(clock.now());
  const response = await fetch(url, {
    method: 'POST',
    body,
    redirect: 'manual',
    signal: AbortSignal.timeout(ATTEMPT_MS),
    headers: {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Webhook(secret).sign(id, now, body),
    },
  }).catch((error: Error) => Promise.reject(new Unreached(error.message)));
  if (response.status === 200) {
    const answer = answerIn(await bodyOf(response));
    if ((answer.requestId ?? id) !== id) throw new Error('it answered another request');
    return answer;
  }
  await response.body?.cancel();
  if (response.status === 202) return undefined;
  const busy = response.status >= 500 || response.status === 408 || response.status === 429;
  throw new (busy ? Unreached : Error)(`it answered HTTP ${response.status}`);
}

/** Throws unless the callback is signed, recent, and about this request. */
export function readCallback(
  secret: string,
  id: string,
  body: string,
  headers: Record<string, string>,
): ServiceAnswer {
  new Webhook(secret).verify(body, headers);
  const answer = answerIn(body);
  if (answer.requestId !== id) throw new Error('its "requestId" is not this request');
  return answer;
}
