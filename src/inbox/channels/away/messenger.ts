import { randomBytes } from 'node:crypto';
import type { Log } from '../../../base/log.js';
import type { Store } from '../../../store/store.js';
import type { Answerer } from '../../requests/answers.js';

export const newKey = () => randomBytes(16).toString('hex');

/** A request as it is sent. A button is a random key, which comes back when it is pressed. */
export interface Message {
  /** The same at every try to send it. */
  id: string;
  title: string;
  text: string;
  allowKey?: string;
  denyKey?: string;
  /** Who has answered so far, or what became of it. */
  status?: string;
}

export interface Listener {
  /** Resolves to why the press did nothing, if that is so. */
  onPress(key: string, answerer: Answerer): Promise<string | undefined>;
  onConnect(): void;
}

/** A channel whose messages outlive a call's hold, and the process that sent them. Each method throws on failure. */
export interface Messenger {
  /** Whoever presses its buttons, if it cannot tell people apart. */
  anyone?: Answerer;
  /** Whether a message with both buttons would be shown whole. */
  fits(message: Pick<Message, 'title' | 'text'>): boolean;
  /** Resolves to what `update` finds the message by. */
  post(message: Message): Promise<string>;
  /** With no `ref`, the message may have gone out without that being noted. */
  update(ref: string | null, message: Message): Promise<void>;
  /** Resolves when the connection ends. */
  listen(listener: Listener, signal: AbortSignal): Promise<void>;
  /** Tries the address and the tokens, and sends nothing. */
  check(): Promise<void>;
  /** How a person subscribes to it. */
  address?: { topic: string; url: string; link: string };
}

export interface MessengerSetting {
  store: Store;
  log: Log;
  /** Ends whatever is under way. */
  signal: AbortSignal;
}

export const TIME_LIMIT_MS = 10_000;

/** The service answered, and said no. */
export class Rejected extends Error {
  constructor(
    message: string,
    /** Set if it asks to be tried later. */
    readonly retrySeconds?: number,
  ) {
    super(message);
  }
}
