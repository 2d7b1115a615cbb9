import { messageOf } from '../errors.js';
import { isObject, type JsonObject, stringify } from '../json/values.js';
import { errorResult, LOCAL_SERVER, type Tool, type ToolContext, type ToolResult } from './tool.js';

type Validation<Input> =
  | { readonly value: Input; readonly issues?: undefined }
  | { readonly issues: readonly { message: string; path?: readonly unknown[] }[] };

/** A zod 4 object schema, seen through the Standard Schema interface so that any copy of zod fits. */
export interface InputSchema<Input> {
  readonly '~standard': {
    readonly validate: (value: unknown) => Validation<Input> | Promise<Validation<Input>>;
    readonly jsonSchema: { readonly input: (options: { target: 'draft-2020-12' }) => JsonObject };
  };
}

export interface ToolOptions<Input> {
  name?: string;
  description?: string;
  input?: InputSchema<Input>;
  annotations?: JsonObject;
}

function toResult(value: unknown): ToolResult {
  const isResult =
    isObject(value) &&
    Array.isArray(value.content) &&
    value.content.every((block) => isObject(block) && typeof block.type === 'string');
  if (isResult) return value as ToolResult;
  if (value === undefined) return { content: [] };
  return { content: [{ type: 'text', text: typeof value === 'string' ? value : stringify(value) }] };
}

/** Makes a tool of a function, which may return text, a JSON value or an MCP tool result. */
export function defineTool<Input = JsonObject>(
  options: ToolOptions<Input> & { name: string; run: (input: Input, context: ToolContext) => unknown },
): Tool {
  const { name, description, annotations, input, run } = options;
  if (!name) throw new TypeError('A tool needs a name.');
  const schema = input?.['~standard'];
  if (input && !schema?.jsonSchema) throw new TypeError(`The input of "${name}" must be a zod 4 schema.`);
  const inputSchema = schema?.jsonSchema.input({ target: 'draft-2020-12' }) ?? { type: 'object' };
  if (inputSchema.type !== 'object') throw new TypeError(`The input of "${name}" must be an object schema.`);

  async function validate(args: JsonObject): Promise<{ value: Input } | { fault: string }> {
    const result = (await schema?.validate(args)) ?? { value: args as Input };
    if (!result.issues) return result;
    const faults = result.issues.map(({ path, message }) => `${path?.join('.') || 'input'}: ${message}`);
    return { fault: `The arguments do not fit the tool's schema (${faults.join('; ')}).` };
  }

  return {
    server: LOCAL_SERVER,
    name,
    description,
    inputSchema,
    annotations,
    async findFault(args) {
      const checked = await validate(args);
      return 'fault' in checked ? checked.fault : undefined;
    },
    async run(args, { caller, signal }) {
      const checked = await validate(args);
      if ('fault' in checked) return errorResult(`Nothing ran. ${checked.fault}`);
      try {
        return toResult(await run(checked.value, { caller, signal }));
      } catch (error) {
        return errorResult(`The tool "${name}" failed: ${messageOf(error)}`);
      }
    },
  };
}
