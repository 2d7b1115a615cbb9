import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { Settings } from '../approval/settings.js';
import { WebhookApproval } from '../approval/strategies/webhook.js';
import { lastResort } from '../approval/traits.js';
import { messageOf } from '../base/errors.js';
import { AS_FIRST_SENT, type Service, THE_SERVICE } from '../inbox/channels/service.js';
import { MAX_ANSWER_BYTES } from '../inbox/channels/webhook-wire.js';
import { answerRequest } from '../inbox/requests/answers.js';
import type { InboxContext } from './context.js';

function servicesOf({ strategy, strategies, policy }: Settings): Service[] {
  const named = [
    strategy,
    ...strategies.all().map(([, declared]) => declared),
    ...policy.rules.flatMap(({ rule }) => rule.via ?? []),
  ];
  return named.map(lastResort).flatMap((one) => (one instanceof WebhookApproval ? one.service : []));
}

/** Where an approval service answers later. Its signature takes the place of the key. */
export function createCallbacks(context: InboxContext): Hono {
  return new Hono().post('/:id', bodyLimit({ maxSize: MAX_ANSWER_BYTES }), async (c) => {
    const id = c.req.param('id');
    const [request] = await context.requests.live([id]);
    const service = servicesOf(context.config).find(({ id }) => id === request?.payload.service);
    if (!service) return c.json({ error: 'No request with this id waits for an approval service.' }, 404);
    const answer = await service.readCallback(id, await c.req.text(), c.req.header()).catch(messageOf);
    if (typeof answer === 'string') return c.json({ error: `The callback was refused: ${answer}` }, 401);
    const { status, reason } = answer;
    await answerRequest(
      context.requests.store,
      id,
      { allow: status === 'approved', reason, revision: AS_FIRST_SENT },
      THE_SERVICE,
    );
    return c.json({ status });
  });
}
