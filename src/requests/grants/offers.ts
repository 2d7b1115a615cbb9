import type { Offer } from '../../call/dialog.js';
import { COMMAND_NAMES } from '../../card/card.js';
import { shorten, visibleLine } from '../../text/visible.js';
import { labelOf } from '../../tools/tool.js';
import { argumentsOf, type Payload } from '../request.js';
import { describeScope, narrowScope } from './scopes.js';

/** From the narrowest to the widest. There are none for a request that is asked every time. */
export async function offersFor(payload: Payload): Promise<Offer[]> {
  if (!payload.ask.rememberable) return [];
  const narrow = await narrowScope(argumentsOf(payload), payload.site);
  return [
    { scope: 'call', words: 'this exact call' },
    ...(narrow ? [{ scope: 'narrow', words: visibleLine(describeScope(narrow)) } as const] : []),
    { scope: 'tool', words: `any call of ${visibleLine(shorten(labelOf(payload.tool), 200))}` },
  ];
}

/** The one grant that a dialog has room for. A tool that runs what it is given is never offered whole. */
export async function offerInDialog(payload: Payload): Promise<Offer | undefined> {
  const offers = await offersFor(payload);
  const runsText = payload.card.fields.some(
    ({ name, kind }) => kind === 'sql' || COMMAND_NAMES.includes(name),
  );
  return offers.find(({ scope }) => scope === 'narrow') ?? offers.at(runsText ? 0 : -1);
}

/** False when the grant would not be what its words said, as after a link in its path was pointed elsewhere. */
export async function stillStands({ scope, words }: Offer, payload: Payload): Promise<boolean> {
  return (await offersFor(payload)).some((offer) => offer.scope === scope && offer.words === words);
}
