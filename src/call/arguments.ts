import { asObject, isObject, type JsonObject } from '../base/json/values.js';
import { type Memo, spend } from './budget.js';
import { Doubt } from './condition.js';
import { propertySchemas, typeFault, variantsOf } from './schemas.js';

/** What a call has under one name in `when`. */
export interface Found {
  /** With lists flattened. A doubt stands for a value that is there in a form that cannot be judged. */
  values: unknown[];
  present: boolean;
  /** The tool declares the argument, the call omits it, and the schema gives no default. */
  omitted: boolean;
}

interface Search {
  root: JsonObject;
  memo: Memo;
  found: Found;
}

const fold = (key: string) => key.toUpperCase().toLowerCase();

function collect(holder: unknown, keys: string[], schemas: unknown[], search: Search): void {
  const { root, found } = search;
  spend(search, 10);
  if (Array.isArray(holder)) {
    if (keys.length === 0) found.present = true;
    for (const element of holder) collect(element, keys, schemas, search);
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
  const names = Object.keys(object);
  spend(search, names.length);
  // Some servers read "Path" as "path", unless they declare both.
  const isTwin = (other: string) =>
    other !== key &&
    other.length === key.length &&
    fold(other) === fold(key) &&
    propertySchemas(schemas, other, root).length === 0;
  if (names.some(isTwin)) found.values.push(new Doubt(`spell its name "${key}"`));
  const dotted = keys.join('.');
  if (rest.length > 0 && Object.hasOwn(object, dotted)) {
    if (propertySchemas(schemas, dotted, root).length > 0) collect(object, [dotted], schemas, search);
    else found.values.push(new Doubt(`give it inside "${key}", and not as one name with a dot`));
  }

  const sent = Object.hasOwn(object, key) ? object[key] : undefined;
  const inner = propertySchemas(schemas, key, root);
  // Null on the way to a nested argument is how many clients leave an object out.
  const fault =
    sent === undefined || (sent === null && rest.length > 0) ? '' : typeFault(sent, inner, search);
  if (fault) found.values.push(new Doubt(fault));
  // A default of null is how many schemas say "optional".
  const value =
    sent === undefined ? variantsOf(inner, root).find((schema) => schema.default != null)?.default : sent;
  if (value !== undefined || rest.length > 0) collect(value, rest, inner, search);
  else if (inner.length > 0) found.omitted = true;
}

/** Looks up `a`, `a.b` or `a|b`. */
export function findArgument(name: string, args: JsonObject, root: JsonObject, memo: Memo): Found {
  const found: Found = { values: [], present: false, omitted: false };
  for (const choice of name.split('|')) collect(args, choice.split('.'), [root], { root, memo, found });
  return found;
}
