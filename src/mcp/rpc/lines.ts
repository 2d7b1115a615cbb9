import type { Readable, Writable } from 'node:stream';
import { stringify, unicodeEscape } from '../../base/json/values.js';
import { decode, MessageBuffer, type Unreadable } from './decode.js';
import type { Message } from './messages.js';

/** Reads newline-delimited messages, in time that is linear in their size. */
export function readMessages(
  input: Readable,
  uniqueKeys: boolean,
  onMessage: (message: Message | Unreadable) => void,
): void {
  const buffer = new MessageBuffer();
  const endLine = () => {
    const line = buffer.take();
    const text = typeof line === 'string' ? line.trim() : line;
    if (text !== '') onMessage(typeof text === 'string' ? decode(text, uniqueKeys) : text);
  };
  input.on('end', endLine).on('data', (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(0x0a); end >= 0; end = chunk.indexOf(0x0a, start)) {
      buffer.add(chunk.subarray(start, end));
      endLine();
      start = end + 1;
    }
    if (start < chunk.length) buffer.add(chunk.subarray(start));
  });
}

/** JSON allows these raw, but Node 24's readline, among others, would end the message at one. */
const LINE_SEPARATORS = /[\u2028\u2029]/g;

/** Writes the messages of one turn of the event loop with one system call. */
export class MessageWriter {
  #batch = '';

  constructor(
    private readonly output: Writable,
    private readonly onWritten?: () => void,
  ) {}

  get backlog(): number {
    return this.output.writableLength + this.#batch.length;
  }

  send(message: Message | Message[]): void {
    const line = `${stringify(message).replace(LINE_SEPARATORS, unicodeEscape)}\n`;
    if (this.#batch === '') process.nextTick(() => this.flush());
    this.#batch += line;
    if (this.#batch.length > 1024 * 1024) this.flush();
  }

  flush(): void {
    const batch = this.#batch;
    this.#batch = '';
    if (batch === '' || !this.output.writable) return;
    this.output.write(batch);
    this.onWritten?.();
  }
}
