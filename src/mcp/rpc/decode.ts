import { messageOf } from '../../errors.js';
import { parseJson } from '../../json/parse.js';
import { isObject } from '../../json/values.js';
import { failure, type Id, isId, type Message, rpcError } from './messages.js';
import { Outline } from './outline.js';

export const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;
const MAX_VALUES_FROM_A_CLIENT = 500_000;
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

function faultIn(value: unknown): string | undefined {
  if (Array.isArray(value)) return 'batches are not supported; send one message at a time';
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

/** With `uniqueKeys`, a repeated key is refused, since two readers may each take a different one. */
export function decode(text: string, uniqueKeys: boolean): Message | Unreadable {
  const refuse = (cause: string, excerpt?: string) =>
    new Unreadable(cause, new Outline().add(Buffer.from(text)).read(), excerpt);
  let value: unknown;
  try {
    value = parseJson(text, { uniqueKeys, maxValues: uniqueKeys ? MAX_VALUES_FROM_A_CLIENT : undefined });
  } catch (error) {
    return error instanceof SyntaxError
      ? refuse('it is not valid JSON', text.slice(0, 200))
      : refuse(messageOf(error));
  }
  const fault = faultIn(value);
  if (fault) return refuse(fault);
  const message = value as Message;
  if (message.params === null) message.params = undefined;
  return message;
}

/** Gathers the bytes of one message. Past the limit it keeps only an outline. */
export class MessageBuffer {
  #chunks: Buffer[] = [];
  #size = 0;
  #outline?: Outline;

  add(chunk: Buffer): void {
    this.#size += chunk.length;
    this.#chunks.push(chunk);
    if (this.#size <= MAX_MESSAGE_BYTES) return;
    this.#outline ??= new Outline();
    for (const held of this.#chunks.splice(0)) this.#outline.add(held);
  }

  /** Empties the buffer. */
  take(): string | Unreadable {
    const [chunks, outline] = [this.#chunks, this.#outline];
    this.#chunks = [];
    this.#size = 0;
    this.#outline = undefined;
    if (outline) return new Unreadable(TOO_LARGE, outline.read());
    return (chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)).toString();
  }
}

export function readBody(body: NodeJS.ReadableStream): Promise<string | Unreadable> {
  const buffer = new MessageBuffer();
  return new Promise((resolve, reject) => {
    body
      .on('data', (chunk: Buffer) => buffer.add(chunk))
      .on('end', () => resolve(buffer.take()))
      .on('error', reject);
  });
}
