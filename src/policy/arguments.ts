import { asList, asObject, isObject, type JsonObject } from '../json/values.js';
import { Doubt } from './conditions/condition.js';

/** What a call has under one name in `when`. */
export interface Found {
  /** With lists flattened. A doubt stands for a value that is there in a form that cannot be judged. */
  values: unknown[];
  present: boolean;
  /** The tool declares the argument, the call omits it, and the schema gives no default. */
  omitted: boolean;
}

const MAX_SCHEMA_HOPS = 8;

/** The schemas that may describe a value: this one, and those behind its references, choices and items. */
function variants(schema: unknown, root: JsonObject, seen = new Set<unknown>(), hops = 0): JsonObject[] {
  if (!isObject(schema) || seen.has(schema) || hops > MAX_SCHEMA_HOPS) return [];
  seen.add(schema);
  const pointer = typeof schema.$ref === 'string' ? schema.$ref.split('/').slice(1) : undefined;
  const target = pointer?.reduce<unknown>((node, key) => asObject(node)[key], root);
  const inner = [target, schema.items, schema.allOf, schema.anyOf, schema.oneOf].flatMap(asList);
  return [schema, ...inner.flatMap((child) => variants(child, root, seen, hops + 1))];
}

const knownVariants = new WeakMap<JsonObject, Map<unknown, JsonObject[]>>();

/** Looked up for every call that omits an argument, so each schema is walked once. */
function variantsOf(schemas: unknown[], root: JsonObject): JsonObject[] {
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

function propertySchemas(parents: unknown[], key: string, root: JsonObject): unknown[] {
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

const fold = (key: string) => key.toUpperCase().toLowerCase();

function collect(holder: unknown, keys: string[], schemas: unknown[], root: JsonObject, found: Found): void {
  if (Array.isArray(holder)) {
    if (keys.length === 0) found.present = true;
    for (const element of holder) collect(element, keys, schemas, root, found);
    return;
  }
  const [key, ...rest] = keys;
  if (key === undefined) {
    found.present = true;
    found.values.push(holder);
    return;
  }
  if (holder !== undefined && holder !== null && !isObject(holder)) {
    found.values.push(new Doubt(`give "${key}" inside an object`));
    return;
  }
  const object = asObject(holder);
  // Some servers read "Path" as "path", unless they declare both.
  const isTwin = (other: string) =>
    other !== key &&
    other.length === key.length &&
    fold(other) === fold(key) &&
    propertySchemas(schemas, other, root).length === 0;
  if (Object.keys(object).some(isTwin)) found.values.push(new Doubt(`spell its name "${key}"`));
  const dotted = keys.join('.');
  if (rest.length > 0 && Object.hasOwn(object, dotted)) {
    const declared = propertySchemas(schemas, dotted, root).length > 0;
    if (declared) collect(object[dotted], [], [], root, found);
    else found.values.push(new Doubt(`give it inside "${key}", and not as one name with a dot`));
  }

  const sent = Object.hasOwn(object, key) ? object[key] : undefined;
  const isLeaf = sent !== undefined && rest.length === 0;
  const inner = isLeaf ? [] : propertySchemas(schemas, key, root);
  // A default of null is how many schemas say "optional".
  const fallback = variantsOf(inner, root).find((schema) => schema.default != null);
  const value = sent === undefined ? fallback?.default : sent;
  if (value !== undefined || rest.length > 0) collect(value, rest, inner, root, found);
  else if (inner.length > 0) found.omitted = true;
}

/** Looks up `a`, `a.b` or `a|b`. */
export function findArgument(name: string, args: JsonObject, inputSchema: JsonObject): Found {
  const found: Found = { values: [], present: false, omitted: false };
  for (const choice of name.split('|')) collect(args, choice.split('.'), [inputSchema], inputSchema, found);
  return found;
}
