import { sha256 } from '../../../base/json/digest.js';
import type { JsonObject } from '../../../base/json/values.js';
import { shorten } from '../../../base/text/visible.js';
import type { Effect } from '../../../call/effect.js';
import { textsIn } from '../../../call/texts.js';
import type { Past } from '../../../policy/past.js';
import type { Label } from '../../../policy/rule.js';
import { destinationsIn, hostOf, linksIn, typedIn } from './destinations.js';
import { type Fact, type Facts, LABEL, type Party } from './facts.js';

const MAX_DESTINATIONS = 200;
const MAX_PROMPT_LENGTH = 20_000;
const WHY_LABELLED = { untrusted: 'took in untrusted text with', secret: 'met a secret with' };

/** `known` is a destination that the user has reason to know, `seen` was in untrusted text, and `own` the model wrote. */
export const factOf = (kind: 'known' | 'seen' | 'own') => (destination: string) =>
  `${kind}:${sha256(destination).slice(0, 32)}`;

const when = ({ source, time }: Fact) => `${source}, ${new Date(time).toTimeString().slice(0, 5)}`;

/** `github.com/a/b` for each spelling of that remote. */
const repositoryOf = (remote: string) =>
  remote
    .replace(/^\w+:\/\/|^[^/@]*@|\.git$/g, '')
    .replace(/^[^/@]*@/, '')
    .replace(':', '/');

/** Where an effect goes: its target, and for a send each link in what is sent. `undefined` stands for what is not readable. */
export function destinationsOf(
  effect: Effect,
  args: JsonObject,
  remotes: string[] = [],
): (string | undefined)[] {
  const { kind, target, known, command, source } = effect;
  if (kind !== 'send' && kind !== 'fetch') return [];
  const named = target === undefined || known ? [] : (destinationsIn(target) ?? [undefined]);
  if (kind === 'fetch') return named;
  const texts = source ? (command ?? []).map((word) => word ?? '') : [...textsIn(args)];
  const isOwn = (link?: string) =>
    remotes.some((remote) => `${link}/`.startsWith(`${repositoryOf(remote)}/`));
  const links = texts.filter((text) => text !== target).flatMap(linksIn);
  return [
    ...named,
    ...links.flatMap((link) => destinationsIn(link) ?? [undefined]).filter((link) => !isOwn(link)),
  ];
}

/** What one conversation has been through, as one call's rules and card need it. */
export class Conversation implements Past {
  #labels?: Promise<Fact[]>;

  constructor(
    private readonly facts: Facts,
    private readonly party: Party,
  ) {}

  labelFacts(): Promise<Fact[]> {
    this.#labels ??= this.facts.find(this.party, [`${LABEL}untrusted`, `${LABEL}secret`]);
    return this.#labels;
  }

  async labels(): Promise<Label[]> {
    return (await this.labelFacts()).map(({ name }) => name.slice(LABEL.length) as Label);
  }

  async #unknownAmong(destinations: (string | undefined)[]): Promise<(string | undefined)[]> {
    const distinct = [...new Set(destinations)];
    if (distinct.length === 0 || distinct.length > MAX_DESTINATIONS) return distinct;
    const names = distinct.map((one) => (one === undefined ? '' : factOf('known')(one)));
    const found = (await this.facts.find(this.party, names)).map(({ name }) => name);
    return distinct.filter((_, index) => !found.includes(names[index] ?? ''));
  }

  async knows(effect: Effect, args: JsonObject, remotes?: string[]): Promise<boolean | undefined> {
    const destinations = destinationsOf(effect, args, remotes);
    if (destinations.length === 0) return effect.known;
    return (await this.#unknownAmong(destinations)).length === 0;
  }

  /** Why a call is asked now, and where its destinations came from. */
  async explain(effects: Effect[], args: JsonObject, remotes?: string[]): Promise<string[]> {
    const notes = (await this.labelFacts())
      .toSorted((a, b) => a.time - b.time)
      .map(
        (fact) => `This conversation ${WHY_LABELLED[fact.name.slice(LABEL.length) as Label]} ${when(fact)}.`,
      );
    const unknown = await this.#unknownAmong(
      effects.flatMap((effect) => destinationsOf(effect, args, remotes)),
    );
    for (const destination of unknown.slice(0, 5)) {
      if (destination === undefined) {
        notes.push('A destination cannot be read as one plain address.');
        continue;
      }
      const host = hostOf(destination) ?? destination;
      const [[whole], [byHost]] = [await this.#sightings(destination), await this.#sightings(host)];
      const seen = whole ?? byHost;
      const name = shorten(whole || !seen ? destination : host, 120);
      // Finding nothing proves nothing: a result may have been too long to note, or have spelt it another way.
      notes.push(
        seen
          ? `${name} was first seen in the result of ${when(seen)}.`
          : `${name} is not a known destination. Its source was not found, so it may still come from untrusted text.`,
      );
    }
    return notes;
  }

  #sightings(destination: string): Promise<Fact[]> {
    return this.facts.find(this.party, [factOf('seen')(destination)]);
  }

  /** What the user typed is known. */
  notePrompt(text: string): Promise<void> {
    const names = new Set(typedIn(text.slice(0, MAX_PROMPT_LENGTH)).map(factOf('known')));
    return this.facts.add(this.party, [...names], 'your prompt');
  }
}
