// An approval service. It refuses anything with "force" at once, and approves the rest later, by callback.
//   WEBHOOK_SECRET=whsec_… PORT=8080 node examples/webhook-receiver.mjs
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';

const webhook = new Webhook(process.env.WEBHOOK_SECRET);

/** Call this when your own people have decided. */
async function answerLater({ requestId, callbackUrl }, status) {
  const [id, now, body] = [randomUUID(), new Date(), JSON.stringify({ requestId, status })];
  const headers = {
    'webhook-id': id,
    'webhook-timestamp': Math.floor(now / 1000),
    'webhook-signature': webhook.sign(id, now, body),
  };
  const response = await fetch(callbackUrl, { method: 'POST', headers, body });
  console.log(`Request ${requestId}: ${status}, HTTP ${response.status}`);
}

const server = createServer(async (request, response) => {
  let data;
  try {
    ({ data } = webhook.verify(await text(request), request.headers));
  } catch {
    return response.writeHead(401).end();
  }
  if (data.arguments.force) {
    return response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ status: 'denied', reason: 'We never force.' }));
  }
  response.writeHead(202).end(() => answerLater(data, 'approved').catch(console.error));
});
server.listen(process.env.PORT ?? 8080, '127.0.0.1', () =>
  console.log(`http://127.0.0.1:${server.address().port}`),
);
