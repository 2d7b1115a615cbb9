import { StringDecoder } from 'node:string_decoder';
import { messageOf } from '../../base/errors.js';
import { parseJson } from '../../base/json/parse.js';
import { MAX_MESSAGE_BYTES } from '../../base/json/size.js';
import { isObject, stringify } from '../../base/json/values.js';
import { failure, type Id, isId, type Message, rpcError } from './messages.js';
import { Outline } from './outline.js';

const MAX_VALUES_FROM_A_CLIENT = 500_000;
const MAX_BATCH_MEMBERS = 1000;
export const TOO_LARGE = 'it is larger than the limit of 64 MiB';

/** A message that was refused, with what could still be learned of it. */
export class Unreadable {
  constructor(
    readonly cause: string,
    readonly outline: { id?: Id; isResponse: boolean },
    /** The start of text that is not JSON at all. */
    readonly excerpt?: string,
  ) {}

  /** The error for the peer that sent it. */
  reply(): Message {
    const code = this.excerpt === undefined ? 'invalidRequest' : 'parse';
    return failure(
      this.outline.id,
      rpcError(code, `The message was refused, and nothing ran: ${this.cause}.`),
    );
  }
}

/** A JSON-RPC batch. It is refused as a whole, except where its members are asked for. */
export class Batch extends Unreadable {
  constructor(readonly members: (Message | Unreadable)[]) {
    super('batches belong to revision 2025-03-26 alone; send one message at a time', { isResponse: false });
  }
}

export function membersOf(decoded: Message | Unreadable): (Message | Unreadable)[] {
  return decoded instanceof Batch ? decoded.members : [decoded];
}

function faultIn(value: unknown): string | undefined {
  if (!isObject(value) || value.jsonrpc !== '2.0') return 'it is not a JSON-RPC 2.0 message';
  if (!('method' in value)) {
    const { result, error } = value;
    const failed = isObject(error) && typeof error.message === 'string';
    return (error == null ? isObject(result) : failed) ? undefined : 'it has no method, result or error';
  }
  if (typeof value.method !== 'string') return 'its method is not a string';
  if ('id' in value && !isId(value.id)) return 'its id is not a string or a number';
  return value.params == null || isObject(value.params) ? undefined : 'its params are not an object';
}

function refusal(text: string, cause: string, excerpt?: string): Unreadable {
  return new Unreadable(cause, new Outline().add(Buffer.from(text)).read(), excerpt);
}

function messageIn(value: unknown, text?: string): Message | Unreadable {
  const fault = faultIn(value);
  if (fault) return refusal(text ?? stringify(value), fault);
  const message = value as Message;
  if (message.params === null) message.params = undefined;
  return message;
}

/** With `uniqueKeys`, a repeated key is refused, since two readers may each take a different one. */
export function decode(text: string, uniqueKeys: boolean): Message | Unreadable {
  let value: unknown;
  try {
    value = parseJson(text, { uniqueKeys, maxValues: uniqueKeys ? MAX_VALUES_FROM_A_CLIENT : undefined });
  } catch (error) {
    return error instanceof SyntaxError
      ? refusal(text, 'it is not valid JSON', text.slice(0, 200))
      : refusal(text, messageOf(error));
  }
  if (!Array.isArray(value) || value.length === 0) return messageIn(value, text);
  if (value.length > MAX_BATCH_MEMBERS)
    return refusal('', `a batch has at most ${MAX_BATCH_MEMBERS} members`);
  return new Batch(value.map((member) => messageIn(member)));
}

/** Gathers one message, and decodes it as it comes, which leaves less to do in one go. Past the limit it keeps only an outline. */
export class MessageBuffer {
  readonly #decoder = new StringDecoder();
  #parts: string[] = [];
  #size = 0;
  #outline?: Outline;

  add(chunk: Buffer): void {
    this.#size += chunk.length;
    this.#parts.push(this.#decoder.write(chunk));
    if (this.#size <= MAX_MESSAGE_BYTES) return;
    this.#outline ??= new Outline();
    for (const held of this.#parts.splice(0)) this.#outline.add(Buffer.from(held));
  }

  /** Empties the buffer. */
  take(): string | Unreadable {
    const [parts, outline] = [this.#parts, this.#outline];
    parts.push(this.#decoder.end());
    this.#parts = [];
    this.#size = 0;
    this.#outline = undefined;
    return outline ? new Unreadable(TOO_LARGE, outline.read()) : parts.join('');
  }
}

export async function decodeBody(
  body: AsyncIterable<Buffer>,
  uniqueKeys: boolean,
): Promise<Message | Unreadable> {
  const buffer = new MessageBuffer();
  for await (const chunk of body) buffer.add(chunk);
  const text = buffer.take();
  return typeof text === 'string' ? decode(text, uniqueKeys) : text;
}
