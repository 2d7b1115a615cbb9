import { randomUUID } from 'node:crypto';
import type { ToolCall } from '../approval/call.js';
import { type Decision, denied } from '../approval/decision.js';
import type { CallHost } from '../approval/host.js';
import type { ApprovalStrategy } from '../approval/strategy.js';
import { messageOf } from '../errors.js';
import { cloneJson } from '../json/parse.js';
import type { JsonObject } from '../json/values.js';
import { toolsIn } from './decorator.js';
import { refusalResult, withEditNotice } from './refusal.js';
import { errorResult, labelOf, type Tool, type ToolContext, type ToolResult } from './tool.js';

/** @internal */
export interface Recorder {
  /** Resolves once the record is stored. */
  decided(call: ToolCall, decision: Decision): Promise<void>;
  finished(
    call: ToolCall,
    outcome: 'ok' | 'error' | 'failed' | 'cancelled' | 'input_required',
    ms: number,
  ): void;
}

export interface ToolRegistryOptions {
  strategy: ApprovalStrategy;
  /** @internal */
  recorder?: Recorder;
}

export interface ExecuteOptions extends ToolContext {
  /** @internal */
  host?: CallHost;
}

/** Holds the tools, and is the only way to run one. */
export class ToolRegistry {
  readonly #tools = new Map<string, Tool>();
  readonly #strategy: ApprovalStrategy;
  readonly #recorder?: Recorder;

  constructor(options: ToolRegistryOptions) {
    this.#strategy = options.strategy;
    this.#recorder = options.recorder;
  }

  /** Adds tools, or all the `@tool()` methods of objects. On an error nothing is added. */
  register(...sources: (Tool | object)[]): this {
    const tools = sources.flatMap(toolsIn);
    const names = new Set(this.#tools.keys());
    for (const { name } of tools) {
      if (names.has(name)) throw new Error(`A tool named "${name}" is already registered.`);
      names.add(name);
    }
    for (const tool of tools) this.#tools.set(tool.name, tool);
    return this;
  }

  /** @internal Adds a tool under the name that clients see. */
  expose(name: string, tool: Tool): void {
    this.#tools.set(name, tool);
  }

  /** The definitions to give a model. */
  list(): Pick<Tool, 'name' | 'description' | 'inputSchema' | 'annotations'>[] {
    return [...this.#tools].map(([name, { description, inputSchema, annotations }]) => ({
      name,
      description,
      inputSchema,
      annotations,
    }));
  }

  /** Approves, records, runs. A call that does not run resolves to an error result that says why. */
  async execute(name: string, args: JsonObject = {}, options: ExecuteOptions = {}): Promise<ToolResult> {
    const { caller, signal, host } = options;
    const tool = this.#tools.get(name);
    if (!tool) return errorResult(`Nothing ran: there is no tool named "${name}".`);
    // A program may change its own object while the call waits.
    const sent = host ? args : cloneJson(args);
    const fault = await tool.findFault?.(sent);
    if (fault) return errorResult(`Nothing ran. ${fault}`);

    const call: ToolCall = { id: host?.callId ?? randomUUID(), tool, arguments: sent, caller, signal, host };
    const decision = await this.#record(call, await this.#strategy.approve(call));
    host?.onDecision(call, decision);
    if (decision.status !== 'approved') return refusalResult(labelOf(tool), decision);
    return withEditNotice(await this.#run(call, tool, decision.arguments ?? sent, options), decision);
  }

  async #record(call: ToolCall, decision: Decision): Promise<Decision> {
    try {
      await this.#recorder?.decided(call, decision);
      return decision;
    } catch (error) {
      if (decision.status !== 'approved') return decision;
      const reason = `The audit record could not be written (${messageOf(error)}).`;
      return denied(reason, {
        by: 'the approval proxy',
        next: 'Tell the user, and try again once it is mended.',
      });
    }
  }

  async #run(call: ToolCall, tool: Tool, args: JsonObject, context: ToolContext): Promise<ToolResult> {
    const started = performance.now();
    try {
      call.signal?.throwIfAborted();
      const result = await tool.run(args, context);
      const outcome =
        result.resultType === 'input_required' ? 'input_required' : result.isError ? 'error' : 'ok';
      this.#recorder?.finished(call, outcome, performance.now() - started);
      return result;
    } catch (error) {
      this.#recorder?.finished(
        call,
        call.signal?.aborted ? 'cancelled' : 'failed',
        performance.now() - started,
      );
      throw error;
    }
  }
}
