import { jsonFormOf } from '../../base/json/parse.js';
import { asObject, isObject, type JsonObject } from '../../base/json/values.js';
import type { Call } from '../../call/call.js';
import type { Door } from '../../call/door.js';
import { LOCAL_SERVER } from '../../call/tool.js';
import type { Permit } from '../gate.js';
import { callTo } from './local-call.js';

export interface GuardOptions {
  /** Shown to whoever is asked. */
  description?: string;
  /** For rules with `callers`, and for the record. */
  caller?: string;
}

type Pass = <Value>(call: Call, door: Door, work: (permit: Permit) => Promise<Value>) => Promise<Value>;

/** Frameworks pass it in the second argument, under one of these names. */
function signalIn(options: unknown): AbortSignal | undefined {
  const { abortSignal, signal } = asObject(options);
  return [abortSignal, signal].find((value) => value instanceof AbortSignal);
}

/** @internal Makes each call of `run` a call at the gate. An input that is no object is judged as `{ input }`. */
export function guarded<Input, Rest extends unknown[], Value>(
  name: string,
  run: (input: Input, ...rest: Rest) => Value,
  { description, caller }: GuardOptions,
  pass: Pass,
): (input: Input, ...rest: Rest) => Promise<Awaited<Value>> {
  if (!name || typeof run !== 'function') throw new TypeError('guard() needs a name and a function.');
  const tool = { server: LOCAL_SERVER, name, description, inputSchema: { type: 'object' } };
  return async function (this: unknown, input, ...rest): Promise<Awaited<Value>> {
    const json = jsonFormOf(input);
    const args: JsonObject = isObject(json) ? json : input === undefined ? {} : { input: json };
    // The program may change its own object while the call waits.
    const kept = structuredClone(input);
    const work = async ({ arguments: edited }: Permit): Promise<Awaited<Value>> => {
      const final = edited
        ? ((isObject(json) || input === undefined ? edited : edited.input) as Input)
        : kept;
      return await run.call(this, final, ...rest);
    };
    return pass(callTo(tool, args, caller), { signal: signalIn(rest[0]) }, work);
  };
}
