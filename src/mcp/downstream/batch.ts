import { type Batch, Unreadable } from '../rpc/decode.js';
import { failure, isRequest, type Message, rpcError } from '../rpc/messages.js';
import { isModern } from './envelope.js';

/** Each member is served, and so judged, as if it had come alone. Resolves to the replies, if any member wants one. */
export async function serveBatch(
  { members }: Batch,
  serve: (message: Message) => Promise<Message | undefined>,
): Promise<Message[] | undefined> {
  const outcomes = await Promise.all(
    members.map((member) => {
      if (member instanceof Unreadable) return member.reply();
      return isRequest(member) && (member.method === 'initialize' || isModern(member))
        ? failure(member.id, rpcError('invalidRequest', 'This request cannot be part of a batch.'))
        : serve(member);
    }),
  );
  const replies = outcomes.filter((reply) => reply !== undefined);
  return replies.length > 0 ? replies : undefined;
}
