// The steps of a game, as plain data, so that a game can be printed, played again and shortened.
import type { Random } from '../../faults/random.mjs';
import type { Call, Door, Model, Payment, Rules } from './model.js';

export type Step =
  /** `answer` is given at once if the call is held and cannot be left waiting. */
  | { do: 'call' | 'resume'; call: Call; answer: 'allow' | 'deny' }
  | { do: 'allow' | 'deny' | 'withdraw' | 'always'; call: Call }
  | { do: 'edit'; call: Call; edit: Payment }
  | { do: 'grant'; call: Call; scope: 'call' | 'tool' }
  | { do: 'revoke'; grant: number }
  | { do: 'read' | 'forget'; door: Door }
  | { do: 'save' | 'restart'; change?: Partial<Rules> }
  | { do: 'change tool' | 'accept' };

const CHOICES = {
  max: [300, 500, 900, 2000],
  calls: [1, 2, 4],
  askBig: [true, false],
  allowDee: [true, false],
  denyEve: [true, false],
  reworded: [true, false],
  holds: [true, false, false],
};

export const someRules = (random: Random) =>
  Object.fromEntries(Object.entries(CHOICES).map(([key, values]) => [key, random.pick(values)])) as Rules;

/** What one game may use. Hooks and saves take a hundred times as long as other steps. */
export type Mix = { hooks: boolean; saves: boolean };

/** A step that is likely to meet what earlier ones left. It may not apply, and is then passed over. */
export function someStep(random: Random, model: Model, { hooks, saves }: Mix): Step {
  const door: Door = hooks && !random.oneIn(4) ? 'hook' : 'mcp';
  const payment = () => ({
    to: random.pick(['ann', 'ann', 'cy', 'dee', 'eve']),
    amount: random.pick([50, 80, 400]),
  });
  const among = (calls: Call[]): Call => {
    const call = calls.length > 0 ? random.pick(calls) : { door, args: payment() };
    return { door: call.door, args: call.args };
  };
  const open = () => among(model.having('open'));
  const answer = random.pick(['allow', 'deny']);
  const change = () => Object.fromEntries(Object.entries(someRules(random)).filter(() => random.oneIn(2)));
  const weighted: [number, () => Step][] = [
    [18, () => ({ do: 'call', call: among([]), answer })],
    [16, () => ({ do: 'call', call: among(model.having('open', 'approved', 'denied')), answer })],
    [5, () => ({ do: 'resume', call: among(model.having('open', 'approved', 'denied')), answer })],
    [2, () => ({ do: 'resume', call: among(model.requests), answer })],
    [6, () => ({ do: 'allow', call: open() })],
    [6, () => ({ do: 'deny', call: open() })],
    [8, () => ({ do: 'edit', call: open(), edit: payment() })],
    [8, () => ({ do: 'withdraw', call: among(model.having('approved')) })],
    [2, () => ({ do: random.pick(['allow', 'deny', 'withdraw']), call: among(model.requests) })],
    [7, () => ({ do: 'grant', call: open(), scope: random.pick(['call', 'tool', 'tool']) })],
    [3, () => ({ do: 'revoke', grant: random.below(model.grants.length || 1) })],
    [3, () => ({ do: 'read', door })],
    [4, () => ({ do: 'forget', door })],
    [1, () => ({ do: 'change tool' })],
    [6, () => ({ do: 'accept' })],
    [2, () => ({ do: 'restart', change: random.oneIn(4) ? undefined : change() })],
    [saves ? 5 : 0, () => ({ do: 'save', change: change() })],
    [saves ? 1 : 0, () => ({ do: 'always', call: open() })],
    [
      saves ? 6 : 0,
      () => ({ do: 'always', call: among(model.having('open').filter(({ asks }) => asks[0] === 'default')) }),
    ],
  ];
  return random.pick(weighted.flatMap(([weight, make]) => Array(weight).fill(make)))();
}

export function inWords(step: Step): string {
  const payment = ({ to, amount }: Payment) => `${amount} to ${to}`;
  const {
    do: verb,
    call,
    edit,
    answer: _,
    ...rest
  } = step as Step & { call?: Call; edit?: Payment; answer?: string };
  const details = Object.values(rest).map((value) => JSON.stringify(value));
  return [verb, call && `${payment(call.args)} (${call.door})`, edit && `into ${payment(edit)}`, ...details]
    .filter(Boolean)
    .join(' ');
}
