import { randomUUID } from 'node:crypto';
import { asList, asObject, type JsonObject } from '../../base/json/values.js';
import { clock } from '../../base/time.js';
import { rpcError } from '../rpc/messages.js';
import { RELATED_TASK, withMeta } from '../rpc/protocol.js';

const KEPT = 1000;

/** A legacy client that asks for a task can read nothing else, so a call that did not run becomes a task that fails. */
export class RefusedTasks {
  readonly #kept = new Map<unknown, { task: JsonObject; result: JsonObject }>();

  get tasks(): JsonObject[] {
    return [...this.#kept.values()].map(({ task }) => task);
  }

  create(result: JsonObject): JsonObject {
    const now = new Date(clock.now()).toISOString();
    const task = {
      taskId: randomUUID(),
      status: 'failed',
      statusMessage: asList(result.content)
        .flatMap((block) => asObject(block).text ?? [])
        .join('\n'),
      createdAt: now,
      lastUpdatedAt: now,
      ttl: null,
    };
    const [oldest] = this.#kept.set(task.taskId, { task, result }).keys();
    if (this.#kept.size > KEPT) this.#kept.delete(oldest);
    // Every task must begin as working.
    return { ...result, task: { ...task, status: 'working' } };
  }

  /** Nothing for a task that is a server's. */
  answer(method: string, taskId: string): JsonObject | undefined {
    const kept = this.#kept.get(taskId);
    if (!kept) return undefined;
    if (method === 'tasks/get') return kept.task;
    if (method === 'tasks/result') return withMeta(kept.result, { [RELATED_TASK]: { taskId } });
    throw rpcError('invalidParams', 'The task has already failed.');
  }
}
