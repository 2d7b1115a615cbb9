import { asObject, asString, type JsonObject } from '../../base/json/values.js';
import type { Exchange } from '../rpc/exchange.js';
import { rpcError } from '../rpc/messages.js';
import { metaOf, RELATED_TASK, withMeta } from '../rpc/protocol.js';
import type { Upstream } from '../upstream/upstream.js';
import { listEach } from './lists.js';
import { RefusedTasks } from './refused-tasks.js';

const MAX_REMEMBERED = 10_000;

/** Routes requests about a task to the server that made it. A task is approved as the call that creates it. */
export class Tasks {
  readonly refused = new RefusedTasks();
  readonly #owners = new Map<string, { upstream: Upstream; taskId: string }>();

  constructor(private readonly upstreams: () => Upstream[]) {}

  /** The id that the client knows. It is the server's own, unless another server has used it. */
  #exposed(upstream: Upstream, taskId: string): string {
    const owner = this.#owners.get(taskId)?.upstream;
    const exposed =
      owner && owner.spec.name !== upstream.spec.name ? `${upstream.spec.name}/${taskId}` : taskId;
    this.#owners.set(exposed, { upstream, taskId });
    if (this.#owners.size > MAX_REMEMBERED) this.#owners.delete(this.#owners.keys().next().value ?? '');
    return exposed;
  }

  #renamed(upstream: Upstream, task: JsonObject): JsonObject {
    return typeof task.taskId === 'string' ? { ...task, taskId: this.#exposed(upstream, task.taskId) } : task;
  }

  /** Learns of the tasks that a result or a notification names. */
  note(upstream: Upstream, message: JsonObject): JsonObject {
    const { task } = message;
    const related = metaOf(message)[RELATED_TASK];
    let noted = this.#renamed(upstream, message);
    if (asString(asObject(task).taskId)) noted = { ...noted, task: this.#renamed(upstream, asObject(task)) };
    return related ? withMeta(noted, { [RELATED_TASK]: this.#renamed(upstream, asObject(related)) }) : noted;
  }

  async handle(exchange: Exchange, shared: boolean): Promise<JsonObject> {
    const { method, params } = exchange;
    if (method === 'tasks/list') {
      // Clients that share a session know only the tasks whose ids they were given.
      const lists = shared ? [] : await listEach(this.upstreams(), method, exchange);
      const theirs = lists.flatMap(([upstream, tasks]) => tasks.map((task) => this.note(upstream, task)));
      return { tasks: [...theirs, ...this.refused.tasks] };
    }
    const taskId = asString(params?.taskId) ?? '';
    const own = this.refused.answer(method, taskId);
    if (own) return own;
    const known = this.#owners.get(taskId);
    const [only, other] = this.upstreams().filter(
      (upstream) => !known || upstream.spec.name === known.upstream.spec.name,
    );
    // Where a server knows only the proxy, an id that this session was never given may be another caller's.
    if (!only || (!known && (other || shared))) throw rpcError('invalidParams', 'Task not found');
    return this.note(
      only,
      await only.request(method, { ...params, taskId: known?.taskId ?? taskId }, exchange),
    );
  }
}
