import { asList, asObject, type JsonObject } from '../base/json/values.js';
import { findArgument } from '../call/arguments.js';
import { type Memo, spend } from '../call/budget.js';
import { Doubt } from '../call/condition.js';
import {
  EFFECT_KINDS,
  type Effect,
  type EffectKind,
  type Reach,
  type Scene,
  takesPath,
  unjudged,
} from '../call/effect.js';
import { patternMatches } from '../call/patterns.js';
import type { Shell, Site } from '../call/site.js';
import { textsIn } from '../call/texts.js';
import type { ToolDefinition } from '../call/tool.js';
import { afterLooking } from './looks/index.js';
import { located, pathsIn } from './paths.js';
import { placesOf } from './places/places.js';
import { projectOf } from './project.js';
import type { KnownTool, ToolDescription, ToolUse } from './servers/description.js';
import { knownTool } from './servers/index.js';

/** The config's `tools`: descriptions by pattern. */
export type Descriptions = Record<string, ToolDescription>;

interface Described {
  tool: ToolDefinition;
  arguments: JsonObject;
  site: Site;
  memo: Memo;
  isShown?: boolean;
}

const MAX_MENTIONS = 200;
const listed = (names: string | true | undefined) => (typeof names === 'string' ? names.split(/[| ]/) : []);

/** The arguments that hold targets, a line or a query. */
function targetArguments(description: ToolDescription): string[] {
  const names = [...EFFECT_KINDS, 'shell', 'cwd', 'sql'] as const;
  return names.flatMap((key) => listed(description[key])).map((name) => name.split('.')[0] ?? name);
}

/** Every argument that the descriptions speak of. */
export const describedArguments = (descriptions: KnownTool[]) =>
  descriptions.flatMap((known) => [
    ...targetArguments(known),
    ...[known.free, known.remarks, known.uses].flatMap(listed),
  ]);

/** Those that say what a call does. */
export const neededArguments = (descriptions: KnownTool[]) =>
  descriptions.flatMap((known) => [...targetArguments(known), ...listed(known.uses)]);

function ownDescriptionsOf(tool: ToolDefinition, own: Descriptions): ToolDescription[] {
  const given: ToolDescription[] = [];
  for (const [pattern, description] of Object.entries(own))
    if (patternMatches(pattern, tool)) given.push(description);
  return given;
}

/** The user's own descriptions of a tool replace the product's. There are none for a tool that is not described. */
export function descriptionsOf(tool: ToolDefinition, site: Site, own: Descriptions): KnownTool[] {
  const given = ownDescriptionsOf(tool, own);
  return given.length > 0 ? given : asList(knownTool(tool, site)?.tool);
}

export const mayChangeFiles = (described: KnownTool): boolean =>
  Boolean(described.write || described.delete || described.shell || described.more);

class CallReader implements ToolUse {
  readonly effects: Effect[] = [];
  readonly name: string;
  readonly args: JsonObject;
  readonly scene: Scene;
  /** What a relative path starts from. */
  readonly #base?: string;

  constructor(private readonly call: Described) {
    const { tool, site } = call;
    this.name = tool.name;
    this.args = call.arguments;
    this.scene = { site, project: projectOf(call), spend: (points) => spend(call, points) };
    this.#base = site.baseDir ?? (knownTool(tool, site)?.server.relativeToCwd ? site.cwd : undefined);
  }

  readonly add = (effect: Effect): void => {
    this.effects.push(effect);
  };

  readonly path = (kind: EffectKind, value: unknown, reach?: Reach, more?: Partial<Effect>): void => {
    const { tool, site, memo } = this.call;
    if (
      typeof value === 'string' &&
      /^(?:~|file:)/i.test(value) &&
      knownTool(tool, site)?.server.mayNotExpand
    )
      this.path(kind, `./${value}`, reach, more);
    const isRelative =
      typeof value === 'string' && !/^(?:~|file:|[a-z][\w+.-]+:\/\/|$)/i.test(value) && !site.baseDir;
    const written = (isRelative && located(value, this.#base, site)) || value;
    const places = value instanceof Doubt ? value : placesOf(written, { site, memo, certain: true });
    if (places instanceof Doubt) this.add({ kind, doubt: places.advice });
    else this.add({ kind, target: places.written, written: String(written), reach, ...more });
  };

  #values(name: string): unknown[] {
    return findArgument(name, this.args, this.call.tool.inputSchema, this.call.memo).values;
  }

  /** The texts under a name. Anything else that is there, and nothing at all, is noted as a doubt. */
  #texts(name: string, kind: EffectKind): string[] {
    const values = this.#values(name).filter((value) => value !== null);
    const odd =
      values.length === 0 ? new Doubt('it is missing') : values.find((value) => typeof value !== 'string');
    if (odd !== undefined)
      this.add({ kind, doubt: `for "${name}", ${odd instanceof Doubt ? odd.advice : 'give text'}` });
    return values.filter((value) => typeof value === 'string');
  }

  #targets(kind: EffectKind, name: string | true): void {
    if (name === true || !(takesPath(kind) || kind === 'fetch' || kind === 'send')) this.add({ kind });
    else if (takesPath(kind)) for (const value of this.#texts(name, kind)) this.path(kind, value);
    // With no recipient given, the service chooses, and the caller does not.
    else if (kind === 'send' && this.#values(name).every((value) => value === null)) this.add({ kind });
    else for (const target of this.#texts(name, kind)) this.add({ kind, target });
  }

  readonly folder = (value?: unknown): string | undefined => {
    const { site } = this.call;
    const usual = site.cwd ?? site.baseDir;
    if (value === undefined || value === null || value === '') return usual;
    return typeof value === 'string' && !value.startsWith('~') ? located(value, usual, site) : undefined;
  };

  readonly line = async (text: string, folder: string | undefined, shell?: Shell): Promise<void> => {
    const { effectsOfLine } = await import('./shell/line.js');
    const scene = shell ? { ...this.scene, site: { ...this.scene.site, shell } } : this.scene;
    effectsOfLine(text, folder, scene).forEach(this.add);
  };

  async #shell(name: string, cwd: string | undefined): Promise<void> {
    // A list is the words of one command, and not several lines.
    if (listed(name).some((key) => Array.isArray(this.args[key])))
      this.add(unjudged(`give "${name}" as one shell line`));
    const given = cwd ? this.#values(cwd).filter((value) => value !== null && value !== '') : [];
    const folder = given.length > 1 ? undefined : this.folder(given[0]);
    for (const line of this.#texts(name, 'other')) await this.line(line, folder);
  }

  async apply(description: KnownTool): Promise<void> {
    const { shell, cwd, sql } = description;
    for (const kind of EFFECT_KINDS) if (description[kind]) this.#targets(kind, description[kind]);
    if (shell) await this.#shell(shell, cwd);
    if (sql) {
      const { effectsOfSql } = await import('./sql/effects.js');
      for (const query of this.#texts(sql, 'other'))
        (await effectsOfSql(query, this.scene.spend)).forEach(this.add);
    }
    await description.more?.(this);
  }

  /** For what is not described, of which any text may be a path. */
  other(value: unknown, more: Partial<Effect>): void {
    const mentions: string[] = [];
    for (const text of textsIn(value)) {
      spend(this.call, 5);
      if (text.length < 4096 && !text.includes('\n'))
        mentions.push(...pathsIn(text, this.#base, this.call.site));
      if (mentions.length > MAX_MENTIONS) break;
    }
    this.add({ kind: 'other', mentions, ...more });
  }
}

function strayArguments(
  { tool, arguments: args }: Described,
  descriptions: KnownTool[],
  isOwn: boolean,
): string[] {
  const named = describedArguments(descriptions);
  const declared = Object.keys(asObject(tool.inputSchema.properties));
  if (isOwn && declared.length === 0) return [];
  return Object.keys(args).filter((name) => !named.includes(name) && !(isOwn && declared.includes(name)));
}

/** What a call does, each effect once. */
export async function effectsOf(call: Described, own: Descriptions): Promise<Effect[]> {
  const descriptions = descriptionsOf(call.tool, call.site, own);
  const reader = new CallReader(call);
  if (descriptions.length === 0)
    reader.other(call.arguments, { what: 'a tool that is not described', isUndescribed: true });
  for (const description of descriptions) await reader.apply(description);
  const isOwn = ownDescriptionsOf(call.tool, own).length > 0;
  for (const name of descriptions.length > 0 ? strayArguments(call, descriptions, isOwn) : [])
    reader.other(call.arguments[name], { what: `the unknown argument "${name.slice(0, 60)}"` });
  const looking = { scene: reader.scene, memo: call.memo, isShown: call.isShown };
  return withoutRepeats(await afterLooking(reader.effects, looking), call);
}

function withoutRepeats(effects: Effect[], call: Described): Effect[] {
  if (effects.length < 2) return effects;
  const keyOf = ({ command, source, ...rest }: Effect) => {
    spend(call, 20 + (command?.length ?? 0) + (source?.length ?? 0) / 16);
    return JSON.stringify([rest, command, source]);
  };
  return [...new Map(effects.map((effect) => [keyOf(effect), effect])).values()];
}
