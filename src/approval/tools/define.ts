import { messageOf } from '../../base/errors.js';
import { jsonFormOf } from '../../base/json/parse.js';
import { isObject, type JsonObject, stringify } from '../../base/json/values.js';
import { didYouMean } from '../../base/text/nearest.js';
import { errorResult, LOCAL_SERVER, type Tool, type ToolContext, type ToolResult } from '../../call/tool.js';

type Validation<Input> =
  | { readonly value: Input; readonly issues?: undefined }
  | { readonly issues: readonly { message: string; path?: readonly unknown[] }[] };

/** A zod 4 object schema, seen through the Standard Schema interface so that any copy of zod fits. */
interface StandardSchema<Input> {
  readonly '~standard': {
    readonly validate: (value: unknown) => Validation<Input> | Promise<Validation<Input>>;
    readonly jsonSchema: { readonly input: (options: { target: 'draft-2020-12' }) => JsonObject };
  };
}

export interface ToolOptions<Input> {
  name?: string;
  description?: string;
  /** A zod 4 object, or a JSON Schema of an object. */
  input?: StandardSchema<Input> | { type: 'object'; '~standard'?: never; [keyword: string]: unknown };
  annotations?: JsonObject;
}

type Parsed<Input> = { value: Input; json: JsonObject } | { fault: string };

const OPTIONS = ['name', 'description', 'input', 'annotations', 'run'];

function toResult(value: unknown): ToolResult {
  const isResult =
    isObject(value) &&
    Array.isArray(value.content) &&
    value.content.every((block) => isObject(block) && typeof block.type === 'string');
  if (isResult) return value as ToolResult;
  if (value === undefined) return { content: [] };
  return { content: [{ type: 'text', text: typeof value === 'string' ? value : stringify(value) }] };
}

function schemaOf<Input>(
  name: string,
  input: ToolOptions<Input>['input'],
): StandardSchema<Input>['~standard'] {
  if (input?.['~standard']?.jsonSchema) return input['~standard'];
  if (input?.['~standard'])
    throw new TypeError(`The input of "${name}" must be a zod 4 schema, or a JSON Schema.`);
  const schema: JsonObject = { ...(input ?? { type: 'object' }) };
  return {
    jsonSchema: { input: () => schema },
    async validate(value) {
      const issues = input
        ? (await import('../../base/json/schema-faults.js')).schemaFaults(value, schema)
        : [];
      return issues.length > 0
        ? { issues: issues.map(({ path, text }) => ({ path, message: text })) }
        : { value: value as Input };
    },
  };
}

/** Makes a tool of a function, which may return text, a JSON value or an MCP tool result. */
export function defineTool<Input = JsonObject>(
  options: ToolOptions<Input> & { name: string; run: (input: Input, context: ToolContext) => unknown },
): Tool {
  const { name, description, annotations, input, run } = options;
  if (!name) throw new TypeError('A tool needs a name.');
  for (const key of Object.keys(options).filter((key) => !OPTIONS.includes(key))) {
    const hint = /schema$|^parameters$/i.test(key) ? 'Did you mean "input"?' : didYouMean(key, OPTIONS);
    if (hint) throw new TypeError(`The tool "${name}" has no option "${key}". ${hint}`);
  }
  const schema = schemaOf(name, input);
  const inputSchema = schema.jsonSchema.input({ target: 'draft-2020-12' });
  if (inputSchema.type !== 'object') throw new TypeError(`The input of "${name}" must be an object schema.`);

  async function parseAnew(args: JsonObject): Promise<Parsed<Input>> {
    const result = await schema.validate(args);
    if (result.issues) {
      const faults = result.issues.map(({ path, message }) => `${path?.join('.') || 'input'}: ${message}`);
      return { fault: `The arguments do not fit the tool's schema (${faults.join('; ')}).` };
    }
    const json = jsonFormOf(result.value);
    return { value: result.value, json: isObject(json) ? json : args };
  }

  /** Each object is parsed once, so that the value which was judged is the one that runs. */
  const parsed = new WeakMap<JsonObject, Promise<Parsed<Input>>>();
  return {
    ...{ server: LOCAL_SERVER, name, description, inputSchema, annotations },
    parse(args) {
      const result = parsed.get(args) ?? parseAnew(args);
      parsed.set(args, result);
      return result;
    },
    async run(args, { caller, signal }) {
      const checked = await (parsed.get(args) ?? parseAnew(args));
      if ('fault' in checked) return errorResult(`Nothing ran. ${checked.fault}`);
      try {
        return toResult(await run(checked.value, { caller, signal }));
      } catch (error) {
        return errorResult(`The tool "${name}" failed: ${messageOf(error)}`);
      }
    },
  };
}
