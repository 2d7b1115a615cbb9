import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { AiApproval } from '../approval/strategies/ai.js';
import { WebhookApproval } from '../approval/strategies/webhook.js';
import type { ApprovalStrategy } from '../approval/strategy.js';
import { AS_FIRST_SENT, THE_SERVICE } from '../channels/service.js';
import { MAX_ANSWER_BYTES } from '../channels/webhook-wire.js';
import type { Config } from '../config/load.js';
import { messageOf } from '../errors.js';
import { answerRequest } from '../requests/answers.js';
import type { InboxContext } from './host.js';

function servicesOf({ strategy, strategies, policy }: Config): WebhookApproval[] {
  const behind = (one?: ApprovalStrategy): ApprovalStrategy | undefined =>
    one instanceof AiApproval ? behind(one.escalateTo) : one;
  const named = [
    strategy,
    ...strategies.all().map(([, declared]) => declared),
    ...strategy.judge.policyWith(policy).rules.map(({ rule }) => rule.via),
  ];
  return named.map(behind).filter((one) => one instanceof WebhookApproval);
}

/** Where an approval service answers later. Its signature takes the place of the key. */
export function createCallbacks(context: InboxContext): Hono {
  return new Hono().post('/:id', bodyLimit({ maxSize: MAX_ANSWER_BYTES }), async (c) => {
    const id = c.req.param('id');
    const [request] = await context.requests.live([id]);
    const service = servicesOf(context.config).find(
      ({ serviceId }) => serviceId === request?.payload.service,
    );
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
