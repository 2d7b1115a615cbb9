import { sameJson } from '../../../base/json/digest.js';
import type { JsonObject } from '../../../base/json/values.js';
import type { Effect } from '../../../call/effect.js';
import type { Place } from './arguments.js';

interface Subject extends Place {
  original: JsonObject;
  edited?: JsonObject;
}

/** What may be stored or sent of a call that carries a secret file's text. */
export interface Kept {
  original: JsonObject;
  edited?: JsonObject;
  /** What was withheld may say what runs, so nobody can approve the call by what is left. */
  hidesCode: boolean;
}

/** Nearly every call of some tools has no more than one word, which cannot be both a file and its text. */
function isOneWord(args: JsonObject): boolean {
  const [value = '', ...others] = Object.values(args);
  return (
    others.length === 0 &&
    !Object.keys(args)[0]?.includes('.') &&
    typeof value !== 'object' &&
    /^[\w./~:@-]*$/.test(String(value))
  );
}

/** An edit may send the same text to another file. */
function alsoWithheldIn(args: JsonObject, kept: JsonObject, other: JsonObject, otherKept: JsonObject) {
  const isTwin = (name: string) =>
    kept[name] === args[name] && name in other && sameJson(args[name], other[name]);
  return Object.fromEntries(Object.keys(kept).map((name) => [name, (isTwin(name) ? otherKept : kept)[name]]));
}

/**
 * There is nothing for a call that carries no text of a secret file.
 * `effects` gives those of the arguments that would run, where the rules may have worked them out.
 */
export async function keptOf(subject: Subject, effects?: () => Promise<Effect[]>): Promise<Kept | undefined> {
  const { original, edited } = subject;
  if (!edited && isOneWord(original)) return undefined;
  const { withhold } = await import('./arguments.js');
  const first = await withhold(subject, original, edited ? undefined : effects);
  if (!edited) return first && { original: first.args, hidesCode: first.hidesCode };
  const second = await withhold(subject, edited, effects);
  if (!first && !second) return undefined;
  const [before, after] = [first?.args ?? original, second?.args ?? edited];
  return {
    original: alsoWithheldIn(original, before, edited, after),
    edited: alsoWithheldIn(edited, after, original, before),
    hidesCode: second?.hidesCode === true,
  };
}
