import { refusalResult } from '../../approval/refusal.js';
import { denied, mayRun } from '../../call/decision.js';
import { errorResult, type ToolResult } from '../../call/tool.js';
import { decisionFrom } from '../../inbox/requests/outcome.js';
import { isLive, type LiveRequest } from '../../inbox/requests/request.js';
import type { Requests } from '../../inbox/requests/requests.js';

export const RESUME_TOOL = {
  name: 'resume_approval',
  description:
    'Continues a tool call that answered "waiting for approval", so that you need not send its arguments again. It approves nothing: the call runs only if the user has allowed it.',
  inputSchema: {
    type: 'object',
    properties: { requestId: { type: 'string', description: 'The request id that the waiting call gave.' } },
    required: ['requestId'],
  },
};

/** The caller's own request that can still run, or what to tell them instead. */
export async function requestToResume(
  requests: Requests,
  id: unknown,
  caller: string,
): Promise<{ request: LiveRequest } | { result: ToolResult }> {
  const request = typeof id === 'string' ? await requests.find(id) : undefined;
  if (request?.caller !== caller)
    return {
      result: errorResult(
        'Nothing ran: you have no approval request with that id. Make the original call again.',
      ),
    };
  if (isLive(request)) return { request };
  const used = denied('An earlier call has used its approval, which is good for one run.', {
    by: 'the approval proxy',
    requestId: request.id,
    next: "Go by that call's result.",
  });
  const decision =
    request.status === 'spent' ? used : decisionFrom((await requests.claim(request.id)) ?? request);
  return {
    result: refusalResult(
      `${request.server}/${request.tool}`,
      mayRun(decision) ? { status: 'expired' } : decision,
    ),
  };
}
