import type { JsonObject } from '../../base/json/values.js';
import type { Tool, ToolContext } from '../../call/tool.js';
import { defineTool, type ToolOptions } from './define.js';

const toolsByOwner = new WeakMap<object, Map<string | symbol, Tool>>();

/** Marks a method as a tool. The method itself is left as it is, so calling it directly asks nobody. */
export function tool<Input = JsonObject>(options: ToolOptions<Input> = {}) {
  return <This extends object>(
    _method: (this: This, input: Input, context: ToolContext) => unknown,
    { name: key, access, addInitializer }: ClassMethodDecoratorContext<This>,
  ): void => {
    addInitializer(function () {
      const tools = toolsByOwner.get(this) ?? new Map<string | symbol, Tool>();
      toolsByOwner.set(this, tools);
      const run = (input: Input, context: ToolContext) => access.get(this).call(this, input, context);
      tools.set(key, defineTool({ ...options, name: options.name ?? String(key), run }));
    });
  };
}

/** The tools in what `register()` was given: a tool, or an object with decorated methods. */
export function toolsIn(source: Tool | object): Tool[] {
  const decorated = toolsByOwner.get(source);
  if (decorated) return [...decorated.values()];
  if ('inputSchema' in source && typeof source.run === 'function') return [source];
  throw new TypeError('Expected a tool from defineTool(), or an instance of a class with @tool() methods.');
}
