import { messageOf } from '../base/errors.js';
import { parseJson } from '../base/json/parse.js';
import { asObject, isObject, type JsonObject, stringify } from '../base/json/values.js';
import type { Faults, Input } from './views.js';

/** An argument with more parts than this is edited as one piece of JSON. */
const MAX_PARTS = 50;

type Path = Input['path'];

const hasParts = (value: unknown): boolean =>
  isObject(value)
    ? Object.keys(value).length > 0
    : Array.isArray(value) &&
      value.some((item) => hasParts(item) || (typeof item === 'string' && item.includes('\n')));

const whole = (value: unknown, path: Path): Input =>
  typeof value === 'string'
    ? { path, text: value, json: false }
    : { path, text: stringify(value), json: true };

function partsOf(value: unknown, path: Path): Input[] {
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(asObject(value));
  if (entries.length > MAX_PARTS || !hasParts(value)) return [whole(value, path)];
  const parts = entries.flatMap(([key, inner]) => partsOf(inner, [...path, key]));
  return parts.length > MAX_PARTS ? [whole(value, path)] : parts;
}

/** The arguments as the fields of a form, so that text is edited as text, however deep it lies. */
export function inputsOf(args: JsonObject): Input[] {
  return Object.entries(args).flatMap(([name, value]) => partsOf(value, [name]));
}

/** An empty field for each argument that the tool declares. */
export function blankInputsOf(inputSchema: JsonObject): Input[] {
  return Object.entries(asObject(inputSchema.properties)).map(([name, schema]) => {
    const { type, anyOf } = asObject(schema);
    const types = [type, ...[anyOf].flat().map((choice) => asObject(choice).type)].flat();
    return { path: [name], text: '', json: !types.includes('string') };
  });
}

function withValue(holder: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  if (typeof key === 'number') {
    const list = Array.isArray(holder) ? holder : [];
    return [...list.slice(0, key), withValue(list[key], rest, value), ...list.slice(key + 1)];
  }
  const object = asObject(holder);
  return { ...object, [key]: withValue(Object.hasOwn(object, key) ? object[key] : undefined, rest, value) };
}

export function argumentsFrom(inputs: Input[]): { args: JsonObject; faults: Faults } {
  let args: unknown = {};
  const faults: Faults = [];
  for (const { path, text, json } of inputs) {
    try {
      args = withValue(args, path, json ? parseJson(text, { uniqueKeys: true }) : text);
    } catch (error) {
      const why =
        error instanceof SyntaxError
          ? 'write a number, true, false, null, "text", a [list] or an {object}'
          : messageOf(error);
      faults.push({ path, text: `Cannot be read: ${why}.` });
    }
  }
  return { args: asObject(args), faults };
}
