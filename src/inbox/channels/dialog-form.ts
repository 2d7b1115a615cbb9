import { asObject, asString, type JsonObject } from '../../base/json/values.js';
import type { DialogReply, Offer } from '../../call/door.js';
import { code, dialogMessage } from '../card/dialog-message.js';
import type { Answer } from '../requests/answers.js';
import type { LiveRequest } from '../requests/request.js';

/** A decline that comes sooner than this was not read by anyone. */
const UNSEEN_MS = 300;
/** A dialog that stood this long before it was closed had a person in front of it. */
const SEEN_MS = 2000;
const REMEMBER = 'allow_for_15_minutes';

export function formFor(request: LiveRequest, showsFiles: boolean, offer?: Offer): JsonObject {
  const choices = [
    ['deny', 'Deny'],
    ['allow', 'Allow once'],
  ];
  if (offer) choices.push([REMEMBER, `Allow 15 min: ${offer.words}`]);
  return {
    message: dialogMessage(request, showsFiles),
    requestedSchema: {
      type: 'object',
      properties: {
        // Some clients fill in a form with nobody there: they take the first value, and true for a boolean.
        decision: {
          type: 'string',
          title: 'Decision',
          // A client may cut a choice short.
          description: offer && `The 15 minutes cover ${code(offer.words)}.`,
          enum: choices.map(([value]) => value),
          enumNames: choices.map(([, name]) => name),
        },
        reason: {
          type: 'string',
          title: 'Reason',
          description: 'Optional. The assistant is told it if you deny.',
        },
      },
      required: ['decision'],
    },
  };
}

export function closedByPerson({ response, elapsedMs }: DialogReply): boolean {
  return asObject(response).action === 'cancel' && elapsedMs >= SEEN_MS;
}

/** The person's answer, or nothing when the dialog closed without one. */
export function answerIn({ response, elapsedMs, offer }: DialogReply): Answer | undefined {
  const { action, content } = asObject(response);
  if (action === 'decline') return elapsedMs > UNSEEN_MS ? { allow: false } : undefined;
  if (action !== 'accept') return undefined;
  const { decision, reason } = asObject(content);
  if (decision === 'deny') return { allow: false, reason: asString(reason)?.slice(0, 2000) || undefined };
  if (decision === REMEMBER)
    return { allow: true, remember: offer && { scope: offer.scope, seconds: 15 * 60 } };
  return decision === 'allow' ? { allow: true } : undefined;
}
