import { type JsonObject, stringify } from '../base/json/values.js';
import { maskSecrets, maskText } from '../base/text/secrets.js';
import { shorten } from '../base/text/visible.js';
import { type Approval, type Refusal, THE_PROXY } from '../call/decision.js';
import { errorResult, type ToolResult } from '../call/tool.js';

const APPROVAL_META_KEY = 'mcp-approval-proxy/approval';

const NEXT_STEP = {
  denied:
    'Do not repeat this call or look for a way around the refusal. Tell the user if it blocks your task.',
  pending:
    'Tell the user that it is waiting for approval. Once they have answered, repeat the identical call.',
  expired: 'Ask the user whether they still want this. If so, make the call again.',
};

function sentence(text: string): string {
  return /[.!?]["\u201d)]?$/.test(text.trim()) ? text.trim() : `${text.trim()}.`;
}

type NotRun = Refusal | { status: 'deferred' };

const asRefusal = (notRun: NotRun): Refusal =>
  notRun.status === 'deferred' ? { status: 'pending' } : notRun;

/** What the model is told of a call that did not run. */
export function refusalText(toolLabel: string, refusal: NotRun): string {
  const { status, reason, next, isTyped, by = THE_PROXY } = asRefusal(refusal);
  const what = {
    denied: `was denied by ${by}`,
    pending: 'is waiting for approval',
    expired: 'was not approved in time',
  }[status];
  const text = [
    maskText(`Nothing ran: the call to ${toolLabel} ${what}.`),
    reason && sentence(isTyped ? reason : maskText(reason)),
    next ?? NEXT_STEP[status],
  ];
  return text.filter(Boolean).join(' ');
}

/** It has no structured content, which some clients show instead of the text. */
export function refusalResult(toolLabel: string, refusal: NotRun): ToolResult {
  const { status, requestId } = asRefusal(refusal);
  return {
    ...errorResult(refusalText(toolLabel, refusal)),
    _meta: { [APPROVAL_META_KEY]: { status, requestId } },
  };
}

/** What a guarded function rejects with when its call does not run. The message is for the model. */
export class RefusalError extends Error {
  override readonly name = 'RefusalError';
  readonly status: Refusal['status'];
  readonly requestId?: string;

  /** @internal */
  constructor(toolLabel: string, refusal: NotRun) {
    super(refusalText(toolLabel, refusal));
    ({ status: this.status, requestId: this.requestId } = asRefusal(refusal));
  }
}

/** Tells the model that what ran is not what it sent. */
export function editNotice(edited: JsonObject): string {
  const shown = shorten(stringify(maskSecrets(edited)), 4000);
  return `Note: the approver changed the arguments before this call ran. It ran with: ${shown}`;
}

export function withEditNotice(result: ToolResult, approval: Approval): ToolResult {
  if (!approval.arguments || !Array.isArray(result.content)) return result;
  return { ...result, content: [...result.content, { type: 'text', text: editNotice(approval.arguments) }] };
}
