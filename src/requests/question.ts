import { type Kept, keptOf } from '../audit/withheld/kept.js';
import type { Ask } from '../call/ask.js';
import type { Call } from '../call/call.js';
import type { Card } from '../card/card.js';
import type { Descriptions } from '../effects/describe.js';
import { sameJson } from '../json/digest.js';
import type { JsonObject } from '../json/values.js';
import type { RuleOf } from '../policy/rule.js';

/** A call that the rules leave to someone, with all that it takes to answer. */
export interface Question {
  call: Call;
  /** After any edit. */
  arguments: JsonObject;
  reason: string;
  card: Card;
  ask: Ask;
  /** The config's descriptions of the tool. */
  descriptions?: Descriptions;
  /** The rules that "always allow" would add. */
  lesson?: RuleOf<never>[];
  /** The request whose approval the call has used, and which no longer holds. */
  follows?: string;
  /** It is asked again because its file changed. */
  isOutdated?: boolean;
}

/** What is left of its arguments without a secret file's text. There is nothing if they carry none. */
export async function keptFor({ call, arguments: args, descriptions }: Question): Promise<Kept | undefined> {
  const { tool, site, arguments: original, isResource } = call;
  const edited = sameJson(args, original) ? undefined : args;
  return isResource ? undefined : keptOf({ tool, site, descriptions, original, edited });
}
