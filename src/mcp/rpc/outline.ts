import { parseJson } from '../../base/json/parse.js';
import { asObject } from '../../base/json/values.js';
import { type Id, isId } from './messages.js';

const MAX_OUTLINE_BYTES = 4096;
const MAX_STRING_BYTES = 512;
const [QUOTE, BACKSLASH] = [0x22, 0x5c];

/** Keeps only the top level of a message that is too large or deep to parse, to learn whom to tell. */
export class Outline {
  readonly #kept: number[] = [];
  #depth = 0;
  #stringStart = -1;
  #escaped = false;

  add(bytes: Uint8Array): this {
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (this.#stringStart >= 0) this.#inString(byte);
      else if (byte === QUOTE) {
        this.#stringStart = this.#kept.length;
        this.#keep(byte);
      } else if (byte === 0x7b || byte === 0x5b) {
        this.#keep(byte);
        this.#depth++;
      } else if (byte === 0x7d || byte === 0x5d) {
        this.#depth--;
        this.#keep(byte);
      } else if (byte > 0x20) this.#keep(byte);
    }
    return this;
  }

  #inString(byte: number): void {
    const ends = byte === QUOTE && !this.#escaped;
    this.#escaped = byte === BACKSLASH && !this.#escaped;
    const tooLong = this.#kept.length - this.#stringStart > MAX_STRING_BYTES;
    if (tooLong && ends) this.#kept.length = this.#stringStart + 1;
    if (ends) this.#stringStart = -1;
    if (!tooLong || ends) this.#keep(byte);
  }

  #keep(byte: number): void {
    if (this.#depth <= 1 && this.#kept.length < MAX_OUTLINE_BYTES) this.#kept.push(byte);
  }

  read(): { id?: Id; isResponse: boolean } {
    try {
      const top = asObject(parseJson(Buffer.from(this.#kept).toString()));
      return {
        id: isId(top.id) ? top.id : undefined,
        isResponse: !('method' in top) && ('result' in top || 'error' in top),
      };
    } catch {
      return { isResponse: false };
    }
  }
}
