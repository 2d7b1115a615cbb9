import { asObject, asString, type JsonObject } from '../json/values.js';
import type { Answer } from './answers.js';
import { previewOf } from './preview.js';
import type { LiveRequest } from './request.js';

/** A decline that comes sooner than this was not read by anyone. */
const UNSEEN_MS = 300;
const REMEMBER = 'allow_for_15_minutes';

export interface DialogReply {
  response: unknown;
  elapsedMs: number;
}

type ShownReply = DialogReply & { id: string; revision: number };

/** A client's way to show a form: while the call waits, or by ending the call so that its retry brings the reply. */
export type Dialog =
  | { show(form: JsonObject, signal: AbortSignal): Promise<unknown> }
  | {
      defer(form: JsonObject, shown: { id: string; revision: number }): Promise<void>;
      peekReply(): ShownReply | undefined;
      /** As `peekReply()`, but only once. */
      takeReply(): ShownReply | undefined;
    };

/** Inside a fence that nothing in the text can close, a client that renders Markdown shows it as it is. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

export function formFor({ caller, payload }: LiveRequest, showsFiles: boolean): JsonObject {
  const choices = [
    ['deny', 'Deny'],
    ['allow', 'Allow once'],
  ];
  if (payload.ask.rememberable) choices.push([REMEMBER, 'Allow this tool for 15 minutes']);
  const preview = previewOf({ caller, ...payload }, { showsFiles });
  const cut = preview.includes('[Cut here:') ? '\nThe inbox shows all of it.' : '';
  return {
    message: `Approve this tool call?\n${fenced(preview)}${cut}`,
    requestedSchema: {
      type: 'object',
      properties: {
        // Some clients fill in a form with nobody there: they take the first value, and true for a boolean.
        decision: {
          type: 'string',
          title: 'Decision',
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

/** The person's answer, or nothing when the dialog closed without one. */
export function answerIn({ response, elapsedMs }: DialogReply): Answer | undefined {
  const { action, content } = asObject(response);
  if (action === 'decline') return elapsedMs > UNSEEN_MS ? { allow: false } : undefined;
  if (action !== 'accept') return undefined;
  const { decision, reason } = asObject(content);
  if (decision === 'deny') return { allow: false, reason: asString(reason)?.slice(0, 2000) || undefined };
  if (decision === REMEMBER) return { allow: true, remember: { scope: 'tool', seconds: 15 * 60 } };
  return decision === 'allow' ? { allow: true } : undefined;
}
