import type { JsonObject } from '../../../base/json/values.js';
import { shorten, visibleLine } from '../../../base/text/visible.js';
import { COMMAND_NAMES } from '../../../call/argument-names.js';
import type { Offer } from '../../../call/door.js';
import { labelOf } from '../../../call/tool.js';
import type { Scope } from '../../../policy/learning/scope.js';
import { scopeInWords } from '../../../policy/learning/words.js';
import { argumentsOf, type Payload } from '../request.js';

/** The narrow grant for a request, or for an edit of it. One that would only hold each argument is the exact call. */
export async function narrowGrant(
  payload: Payload,
  args: JsonObject = argumentsOf(payload),
): Promise<{ scope: Scope; words: string } | undefined> {
  // A scope may hold an argument's text, and is stored.
  if (!payload.ask.rememberable || payload.kept) return undefined;
  const { scopeOf } = await import('../../../policy/learning/scope.js');
  const { tool, site, descriptions } = payload;
  const scope = await scopeOf({ tool, site, descriptions, arguments: args });
  const varies = scope?.some(
    ({ does, when = {} }) =>
      does || Object.values(when).some(({ within, host, sql }) => within || host || sql),
  );
  return scope && varies ? { scope, words: scopeInWords(scope) } : undefined;
}

/** From the narrowest to the widest. There are none for a request that is asked every time. */
export async function offersFor(payload: Payload): Promise<Offer[]> {
  if (!payload.ask.rememberable) return [];
  const narrow = await narrowGrant(payload);
  return [
    { scope: 'call', words: 'this exact call' },
    ...(narrow ? [{ scope: 'narrow', words: visibleLine(narrow.words) } as const] : []),
    { scope: 'tool', words: `any call of ${visibleLine(shorten(labelOf(payload.tool), 200))}` },
  ];
}

/** The one grant that a dialog has room for. A tool whose arguments say what it does is never offered whole. */
export async function offerInDialog(payload: Payload): Promise<Offer | undefined> {
  const offers = await offersFor(payload);
  const { fields, summary } = payload.card;
  const runsText = summary || fields.some(({ name, kind }) => kind === 'sql' || COMMAND_NAMES.includes(name));
  return offers.find(({ scope }) => scope === 'narrow') ?? offers.at(runsText ? 0 : -1);
}

/** False when the grant would not be what its words said, as after a link in its path was pointed elsewhere. */
export async function stillStands({ scope, words }: Offer, payload: Payload): Promise<boolean> {
  return (await offersFor(payload)).some((offer) => offer.scope === scope && offer.words === words);
}
