import { isNumeric } from '../base/json/decimal.js';
import { asList, asObject, isObject, type JsonObject } from '../base/json/values.js';
import { type Memo, spend } from './budget.js';

const MAX_SCHEMA_HOPS = 8;

function referredTo({ $ref }: JsonObject, root: JsonObject): unknown {
  const pointer = typeof $ref === 'string' ? $ref.split('/').slice(1) : undefined;
  return pointer?.reduce<unknown>((node, key) => asObject(node)[key], root);
}

/** The schemas that may describe a value: this one, and those behind its references, choices and items. */
function variants(schema: unknown, root: JsonObject, seen = new Set<unknown>(), hops = 0): JsonObject[] {
  if (!isObject(schema) || seen.has(schema) || hops > MAX_SCHEMA_HOPS) return [];
  seen.add(schema);
  const inner = [referredTo(schema, root), schema.items, schema.allOf, schema.anyOf, schema.oneOf];
  return [schema, ...inner.flatMap(asList).flatMap((child) => variants(child, root, seen, hops + 1))];
}

const knownVariants = new WeakMap<JsonObject, Map<unknown, JsonObject[]>>();

/** Looked up for every call, so each schema is walked once. */
export function variantsOf(schemas: unknown[], root: JsonObject): JsonObject[] {
  const known = knownVariants.get(root) ?? new Map<unknown, JsonObject[]>();
  knownVariants.set(root, known);
  const all: JsonObject[] = [];
  for (const schema of schemas) {
    const found = known.get(schema) ?? variants(schema, root);
    known.set(schema, found);
    for (const variant of found) all.push(variant);
  }
  return all;
}

export function propertySchemas(parents: unknown[], key: string, root: JsonObject): unknown[] {
  return variantsOf(parents, root)
    .map(({ properties }) => asObject(properties))
    .filter((properties) => Object.hasOwn(properties, key))
    .map((properties) => properties[key]);
}

/** The schemas of the argument `a.b`. There are none when the tool does not declare it. */
export function schemasAt(inputSchema: JsonObject, name: string): unknown[] {
  return name
    .split('.')
    .reduce<unknown[]>((parents, key) => propertySchemas(parents, key, inputSchema), [inputSchema]);
}

function hasType(value: unknown, type: unknown): boolean {
  if (value === null) return type === 'null';
  if (Array.isArray(value)) return type === 'array';
  if (!isNumeric(value)) return type === typeof value;
  return type === 'number' || (type === 'integer' && Number.isInteger(Number(String(value))));
}

interface Typing {
  root: JsonObject;
  memo: Memo;
}

/** Whether a schema takes a value of this type, and for a list, of its elements' types. */
function takesType(schema: unknown, value: unknown, typing: Typing, hops = 0): boolean {
  if (!isObject(schema) || hops > MAX_SCHEMA_HOPS) return true;
  spend(typing, 10);
  const takes = (inner: unknown) => takesType(inner, value, typing, hops + 1);
  const types = schema.nullable === true && value === null ? [] : asList(schema.type);
  return (
    (types.length === 0 || types.some((type) => hasType(value, type))) &&
    [referredTo(schema, typing.root), ...asList(schema.allOf)].every(takes) &&
    [schema.anyOf, schema.oneOf].every((choices) => !Array.isArray(choices) || choices.some(takes)) &&
    (!Array.isArray(value) || value.every((element) => takesType(schema.items, element, typing)))
  );
}

/** Python's reader of JSON takes these words as numbers. */
function parsedLeniently(text: string): unknown {
  try {
    return JSON.parse(text.replace(/NaN|Infinity/g, '0'));
  } catch {
    return undefined;
  }
}

/** How the value's type differs from what the tool declares, if it does. A server may convert such a value. */
export function typeFault(value: unknown, schemas: unknown[], typing: Typing): string | undefined {
  const fits = (item: unknown) =>
    schemas.length === 0 || schemas.some((schema) => takesType(schema, item, typing));
  if (!fits(value)) return "give it the type that the tool's schema declares";
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value) || !(fits([]) || fits({}))) return undefined;
  spend(typing, value.length / 4);
  return parsedLeniently(value) ? 'give it as a list or an object, and not as JSON in a string' : undefined;
}
