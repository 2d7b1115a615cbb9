import { existsSync } from 'node:fs';
import type { Effect } from '../../../call/effect.js';
import type { Site } from '../../../call/site.js';
import { markNaming } from './mark.js';

/** Programs whose words are text to look for in a file. */
const SEARCHES = /^(?:[ef]?grep|rg|sed|[gm]?awk|select-string|findstr)$/;
const SUBCOMMAND = /^[a-z][a-z-]*\d?$/;

/** A key or a file of variables that a program is only given to use. `set` would store a value in it. */
const LENT_FILE =
  /(?:(?<=\b(?:ssh|scp|sftp)\b[^;|&\n]{0,200} )-i|--(?:env-file|(?:private-|ssh-)?key(?:-?file)?|identity|(?:ca)?cert|kubeconfig)|^source|^\.)[ =]\S+/g;
export const withoutLentFiles = (command: string) =>
  / set /.test(command) ? command : command.replace(LENT_FILE, '');

const slashed = (file: string) => file.replaceAll('\\', '/');
export const nameOf = (file: string) => slashed(file).replace(/^.*\//s, '');

/** The commands, or with `undefined` the tool, of which it is not known what they do. */
const unknownIn = (effects: Effect[]) =>
  new Set(effects.filter(({ kind }) => kind === 'other').map(({ source }) => source));

/** The effects by which a call's own text may reach a secret file, or be looked for in one. */
export function carriersIn(effects: Effect[], isNamed: (file: string) => boolean): Effect[] {
  const secret = effects.filter(({ isSecret }) => isSecret);
  const unknown = unknownIn(secret.length > 0 ? effects : []);
  return secret.filter(({ kind, target = '', source, command = [] }) => {
    if (kind !== 'read') return kind === 'write';
    if (source?.includes(nameOf(target)) && !withoutLentFiles(source).includes(nameOf(target))) return false;
    return (!source || unknown.has(source) || SEARCHES.test(command[0] ?? '')) && isNamed(target);
  });
}

/** The files, addresses and programs that a call touches, which the record must go on naming. */
export class Touched {
  readonly #secrets: string[];
  readonly #places = new Set<string>();
  /** Any text that ends as a secret file's name does is taken for one, so these vouch only for single words. */
  readonly #guesses: string[];
  readonly #programs = new Set<string | undefined>();

  /** `secrets` are the files that its text may reach. */
  constructor(
    secrets: string[],
    private readonly site: Site,
  ) {
    this.#secrets = [...new Set(secrets.map(nameOf))].filter(Boolean);
    this.#guesses = secrets.map((file) => `/${slashed(file)}/`);
  }

  add(effects: Effect[]): this {
    const unknown = unknownIn(effects);
    for (const {
      kind,
      target,
      written,
      mentions = [],
      source,
      isSecret,
      doubt,
      command = [],
      prefix = 1,
    } of effects) {
      // An unknown program is taken to fetch any URL that it is given, which may be a value that it stores.
      const isGuess = unknown.has(source) && (kind === 'fetch' ? source : kind === 'read' && isSecret);
      const existing = mentions.filter((file) => this.site.local && existsSync(file));
      for (const place of [...(isGuess ? [] : [target, written]), ...existing])
        if (place) this.#places.add(`/${slashed(place)}/`);
      const [program, ...words] = command.slice(0, kind === 'other' && !doubt ? 2 : prefix);
      for (const word of [program, ...words.filter((word) => SUBCOMMAND.test(word ?? ''))])
        this.#programs.add(word);
    }
    return this;
  }

  isProgram(word: string): boolean {
    return this.#programs.has(word);
  }

  isSecret(file: string): boolean {
    return this.#secrets.includes(nameOf(file));
  }

  /** Whether a word names one of its places or a folder on the way, perhaps by a variable or a pattern. */
  isPlace(word: string): boolean {
    if (word.length > 1024) return false;
    const pieces = slashed(word)
      .replace(/^(?:file:\/\/|@|~|\.\.?(?=\/|$))(?:\/\.\.?(?=\/|$))*/, '')
      .split(/\$\{?\w+\}?|[*?]/)
      .map((piece) => piece.replace(/^\/|\/$/g, ''));
    const edge = pieces.length > 1 ? '' : '/';
    const places = [...this.#places, ...(/[\s=;]/.test(word) ? [] : this.#guesses)];
    return pieces.every((piece) => !piece || places.some((place) => place.includes(edge + piece + edge)));
  }

  /** The secret files that a text speaks of. */
  secretsIn(text: string): string[] {
    return this.#secrets.filter((name) => text.includes(name));
  }

  /** What stands for a text. It names the secret files that only the text did. */
  markFor(text: string): string {
    return markNaming(this.secretsIn(text).filter((name) => /^[\w.~-]+$/.test(name)));
  }
}
