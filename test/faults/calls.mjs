import { setTimeout as sleep } from 'node:timers/promises';
import { callThroughHook } from './hooks.mjs';
import { approvalOf, inTime, textOf } from './support.mjs';

const MAY_HAVE_RUN = new Set([
  'ran',
  'cancelled',
  'lost with its proxy',
  'upstream died in it',
  'result withheld',
  'strange',
]);
const WITHHELD = 'The call ran, but its result is withheld';

function outcomeOf({ result, error, cancelled }, child) {
  if (cancelled) return 'cancelled';
  if ((error?.message ?? textOf({ content: [], ...result })).includes(WITHHELD)) return 'result withheld';
  // An error with no code is the client's own report of a closed channel.
  if (error && (error.code === undefined || !error.message.startsWith('Nothing ran')))
    return child.expectedEnd === undefined ? 'strange' : 'lost with its proxy';
  if (error) return 'stale dialog';
  if (result.resultType === 'input_required') return 'dialog';
  if (!result.isError) return 'ran';
  const text = textOf(result);
  if (text.startsWith('The request may have run')) return 'upstream died in it';
  if (!text.startsWith('Nothing ran')) return 'strange';
  if (text.includes('database is locked')) return 'store locked';
  if (text.includes('the store is not available')) return 'store failed';
  if (text.includes('identical call has just run')) return 'twin ran';
  return approvalOf(result)?.status ?? 'not available';
}

async function replyOrCancel({ reply, cancel }, afterMs) {
  const early = await (afterMs === undefined ? reply : Promise.race([reply, sleep(afterMs)]));
  if (early) return early;
  // Nobody is left to tell if the proxy has just been killed.
  await cancel().catch(() => {});
  return { cancelled: true };
}

/** One `tools/call` and its reply, entered in the ledger. */
async function exchange({ ledger }, client, name, params, cancelAfterMs) {
  const waiting = replyOrCancel(client.begin('tools/call', params), cancelAfterMs);
  const reply = await inTime(`a reply to ${params.name} of ${name}`, waiting).catch((error) => {
    ledger.mayHaveRun.add(name);
    throw error;
  });
  const outcome = outcomeOf(reply, client.child);
  ledger.outcomes.add(outcome);
  if (MAY_HAVE_RUN.has(outcome)) ledger.mayHaveRun.add(name);
  if (outcome === 'ran') ledger.toldRan.add(name);
  if (outcome === 'cancelled') ledger.faults.add('call cancelled');
  if (outcome === 'strange') ledger.violate('no proper reply', `${name} got ${JSON.stringify(reply)}`);
  if (outcome === 'ran' && !textOf(reply.result).startsWith(`Ran ${name}.`))
    ledger.violate('no proper reply', `${name} got another call's result: ${textOf(reply.result)}`);
  return { outcome, result: reply.result };
}

const naming = (caller) =>
  caller && { _meta: { 'io.modelcontextprotocol/clientInfo': { name: caller, version: '1' } } };

/** Goes through a modern client's dialogs. */
async function callOverMcp(world, story, seat, { cancelAfterMs, resume, onResult } = {}) {
  const client = await world.proxies.clientAt(seat);
  const params = resume
    ? { name: 'resume_approval', arguments: { requestId: resume } }
    : {
        name: `${story.server}__${story.tool}`,
        arguments: story.arguments,
        ...(seat.era === 'modern' && naming(story.caller)),
      };
  const send = (more) =>
    exchange(world, client, story.arguments.story, { ...params, ...more }, cancelAfterMs);

  let { outcome, result } = await send();
  const wasAsked = outcome === 'dialog' || (result && approvalOf(result)?.requestId) !== undefined;
  while (outcome === 'dialog') {
    const [[key, question]] = Object.entries(result.inputRequests);
    const inputResponses = { [key]: await client.answer(question.method, question.params) };
    // The closed pipe of a proxy that ended meanwhile would never tell of its end again.
    if (client.child.expectedEnd !== undefined) return { outcome, wasAsked };
    const retry = { inputResponses, requestState: result.requestState };
    if (story.replaysDialog) world.ledger.faults.add('dialog reply replayed');
    [{ outcome, result }] = await Promise.all([send(retry), story.replaysDialog && send(retry)]);
  }
  if (outcome === 'ran') onResult?.();
  return { outcome, wasAsked, requestId: result && approvalOf(result)?.requestId };
}

/** Makes the story's call from a seat. Resolves to its `outcome`, `wasAsked`, and the `requestId` if told it. */
export const call = (world, story, seat, options) =>
  seat.isHook ? callThroughHook(world, story, options) : callOverMcp(world, story, seat, options);
