import { IMPLEMENTATION } from '../../base/about.js';
import { asObject, isObject, type JsonObject } from '../../base/json/values.js';
import { maskText } from '../../base/text/secrets.js';
import { clock, settlesWithin } from '../../base/time.js';
import type { Era } from '../rpc/protocol.js';
import { capabilitiesAcross } from '../upstream/eras.js';
import type { Upstream } from '../upstream/upstream.js';

/** From the upstreams' start, which leaves room for the proxy's own within a client's shortest patience. */
const FIRST_RUN_WAIT_MS = 800;

const EVERYTHING = {
  prompts: { listChanged: true },
  resources: { subscribe: true, listChanged: true },
  completions: {},
  logging: {},
  tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } },
};

export interface Description {
  capabilities: JsonObject;
  serverInfo: JsonObject;
  instructions?: string;
}

function union(a: JsonObject, b: JsonObject): JsonObject {
  const merged = Object.entries(b).map(([key, value]) => {
    const other = a[key];
    return [key, isObject(value) && isObject(other) ? union(other, value) : other || value];
  });
  return { ...a, ...Object.fromEntries(merged) };
}

/** A server that cannot start lists no tool, so no refusal would ever tell the model why. */
function problemOf(upstream?: Upstream): string | undefined {
  const { name, target } = upstream?.spec ?? {};
  return target && 'problem' in target
    ? maskText(`The server "${name}" cannot start. Tell the user: ${target.problem}`)
    : undefined;
}

/** The answer to a handshake, from what the upstreams said last time. */
export async function describe(upstreams: Upstream[], era: Era): Promise<Description> {
  const unknown = upstreams.filter(({ greeting }) => !greeting);
  await Promise.all(
    unknown.map(({ supervisor, createdAt }) =>
      settlesWithin(supervisor.ready(), createdAt + FIRST_RUN_WAIT_MS - clock.now()),
    ),
  );
  const capabilities = upstreams
    .map(({ greeting }) =>
      capabilitiesAcross(greeting?.capabilities ?? EVERYTHING, greeting?.era ?? 'legacy', era),
    )
    .reduce(union, {});
  const [only, other] = upstreams;
  const sections = upstreams.flatMap(({ spec, greeting }) =>
    greeting?.instructions ? `## ${spec.name}\n\n${greeting.instructions}` : [],
  );
  return {
    // Rules and pins can change the list, whatever the servers do.
    capabilities: { ...capabilities, tools: { ...asObject(capabilities.tools), listChanged: true } },
    serverInfo: (!other && only?.greeting?.serverInfo) || IMPLEMENTATION,
    instructions: other
      ? sections.join('\n\n') || undefined
      : (only?.greeting?.instructions ?? problemOf(only)),
  };
}
