import { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import * as z from 'zod';
import { AnswerError, type Answerer, answerRequest, objection, withdrawApproval } from '../inbox/answers.js';
import { listGrants, revokeGrant } from '../inbox/grants.js';
import { listNotices } from '../inbox/notices.js';
import { acceptChanges, listChanges } from '../inbox/pins.js';
import { argumentsOf, type LiveRequest } from '../inbox/request.js';
import type { Requests } from '../inbox/requests.js';
import { describeScope, narrowScope } from '../inbox/scopes.js';
import { stringify } from '../json/values.js';
import { shorten } from '../text/visible.js';
import { readEdit } from './edits.js';
import { createHistoryRoutes } from './history-routes.js';
import type { InboxState, RequestView } from './views.js';

const HEARTBEAT_MS = 25_000;

export type SignedIn = { Variables: { answerer: Answerer } };

const answerSchema = z.strictObject({
  allow: z.boolean(),
  revision: z.int(),
  reason: z.string().max(2000).optional(),
  argumentsText: z.string().optional(),
  remember: z
    .strictObject({ scope: z.enum(['call', 'narrow', 'tool']), seconds: z.int().min(1).max(1e8).optional() })
    .optional(),
});

async function viewOf(request: LiveRequest, answerer: Answerer): Promise<RequestView> {
  const { id, revision, caller, server, tool, payload } = request;
  const { ask, reason, card, allowedBy = [] } = payload;
  const scope = ask.rememberable ? await narrowScope(argumentsOf(payload), payload.site) : undefined;
  const needs = ask.panels
    .map(({ quorum, approvers }) => `${quorum} of ${approvers?.join(', ') ?? 'the approvers'}`)
    .join(', and ');
  return {
    ...{ id, revision, caller, server, tool, reason },
    description: payload.tool.description && shorten(payload.tool.description, 2000),
    // In shadow mode the person decides unswayed, or the comparison would mean nothing.
    card: { ...card, opinion: card.opinion?.shadow ? undefined : card.opinion },
    argumentsText: stringify(argumentsOf(payload), 2),
    edited: payload.edited !== undefined,
    rememberable: ask.rememberable,
    narrow: scope && describeScope(scope),
    quorum: needs ? { needs, allowedBy, allowedByYou: allowedBy.includes(answerer.name ?? '') } : undefined,
    objection: objection(request, answerer),
  };
}

/** The routes behind the key. `tabs` holds one entry for each page that is connected. */
export function createApi(requests: Requests, tabs: Set<unknown>): Hono<SignedIn> {
  const { store } = requests;
  const api = new Hono<SignedIn>();

  api.get('/state', async (c) => {
    const [states, grants, changes, notices] = await Promise.all([
      requests.states(),
      listGrants(store),
      listChanges(store),
      listNotices(store),
    ]);
    const listed = states.map(({ id, status, revision, votes, expires_at }) => ({
      id,
      status,
      expiresAt: expires_at,
      version: `${revision}.${votes}`,
    }));
    return c.json({
      now: Date.now(),
      approver: c.var.answerer.name,
      requests: listed,
      grants,
      changes,
      notices,
    } satisfies InboxState);
  });

  api.get('/requests', async (c) => {
    const live = await requests.live(c.req.query('ids')?.split(',').slice(0, 200));
    return c.json(await Promise.all(live.map((request) => viewOf(request, c.var.answerer))));
  });

  api.post('/requests/:id/answer', async (c) => {
    const id = c.req.param('id');
    const { argumentsText, ...answer } = answerSchema.parse(await c.req.json());
    const [request] = argumentsText === undefined ? [] : await requests.live([id]);
    const edited =
      request && argumentsText !== undefined
        ? readEdit(argumentsText, request.payload.tool.inputSchema)
        : undefined;
    const status = await answerRequest(store, id, { ...answer, arguments: edited }, c.var.answerer);
    requests.scrubSoon();
    return c.json({ status });
  });

  api.post('/requests/:id/withdraw', async (c) => {
    await withdrawApproval(store, c.req.param('id'), c.var.answerer);
    return c.json({});
  });

  api.post('/grants/:id/revoke', async (c) => {
    if (!(await revokeGrant(store, c.req.param('id'), c.var.answerer.by)))
      throw new AnswerError('That grant has gone already.');
    return c.json({});
  });

  api.post('/pins/accept', async (c) => {
    const { server, digests } = z
      .object({ server: z.string(), digests: z.array(z.string()).min(1) })
      .parse(await c.req.json());
    return c.json({ accepted: await acceptChanges(store, server, digests, c.var.answerer.by) });
  });

  api.route('/history', createHistoryRoutes(store));

  // An event says only "look again", so a stream that outlives its key gives nothing away.
  api.get('/events', (c) => {
    c.header('x-accel-buffering', 'no');
    return streamSSE(c, async (stream) => {
      let sending = false;
      const nudge = async () => {
        if (sending) return;
        sending = true;
        await stream.sleep(10);
        sending = false;
        await stream.writeSSE({ data: 'changed' });
      };
      const stopListening = store.onChange(nudge);
      const heartbeat = setInterval(nudge, HEARTBEAT_MS).unref();
      tabs.add(stream);
      nudge();
      await new Promise<void>((resolve) => stream.onAbort(resolve));
      tabs.delete(stream);
      clearInterval(heartbeat);
      stopListening();
    });
  });
  return api;
}
