import { LABEL } from '../../approval/stages/conversations/facts.js';
import { holdsSecret } from '../../approval/stages/conversations/marks.js';
import { asObject, type JsonObject } from '../../base/json/values.js';
import type { Exchange } from '../rpc/exchange.js';
import { hasCode, rpcError } from '../rpc/messages.js';
import { LOG_LEVELS } from '../rpc/protocol.js';
import type { Upstream } from '../upstream/upstream.js';
import { routeToolCall } from './call.js';
import type { Calling } from './call-target.js';
import type { Description } from './describe.js';
import { LISTS, type ListMethod } from './lists.js';
import type { Prompts } from './prompts.js';
import { readResource } from './read-resource.js';
import type { Resources } from './resources.js';

interface Session extends Calling {
  upstreams: Upstream[];
  described?: Description;
  prompts: Prompts;
  resources: Resources;
}

type Route = (session: Session, exchange: Exchange) => Promise<JsonObject>;

async function complete({ prompts, resources }: Session, exchange: Exchange): Promise<JsonObject> {
  const { method, params } = exchange;
  const ref = asObject(params?.ref);
  if (ref.type !== 'ref/prompt')
    return resources.withOwner(ref.uri, (upstream) => upstream.request(method, params, exchange));
  const { upstream, name } = await prompts.ownerOf(ref.name);
  return upstream.offers('completions')
    ? upstream.request(method, { ...params, ref: { ...ref, name } }, exchange)
    : { completion: { values: [] } };
}

const readFromOwner: Route = (session, exchange) =>
  session.resources.withOwner(exchange.params?.uri, (upstream) => readResource(session, upstream, exchange));

/** What the proxy answers itself, however many upstreams there are. */
const OWN: Record<string, Route> = {
  'tools/call': routeToolCall,
  'tools/list': ({ catalog }) => catalog.list(),
  'resources/read': readFromOwner,
  'resources/directory/read': readFromOwner,
  'skills/get': readFromOwner,
  'resources/subscribe': ({ resources }, { params }) => resources.subscribe(params),
  'resources/unsubscribe': ({ resources }, { params }) => resources.unsubscribe(params),
  async 'logging/setLevel'({ upstreams }, { params }) {
    if (!LOG_LEVELS.includes(String(params?.level))) throw rpcError('invalidParams', 'Unknown log level.');
    await Promise.allSettled(upstreams.map((upstream) => upstream.setLogLevel(String(params?.level))));
    return {};
  },
};

/** What has to be merged, or routed to its owner, when one upstream cannot simply be asked. */
const MERGED: Record<string, Route> = {
  'prompts/list': ({ prompts }, exchange) => prompts.list(exchange),
  'resources/list': ({ resources }, exchange) => resources.list('resources/list', exchange),
  'resources/templates/list': ({ resources }, exchange) =>
    resources.list('resources/templates/list', exchange),
  'skills/list': ({ resources }, exchange) => resources.list('skills/list', exchange),
  'completion/complete': complete,
  async 'prompts/get'({ prompts }, exchange) {
    const { upstream, name } = await prompts.ownerOf(exchange.params?.name);
    return upstream.request(exchange.method, { ...exchange.params, name }, exchange);
  },
};

/** A task's result comes apart from its call, which set the labels that were known beforehand. */
async function noted({ runtime, client }: Session, method: string, result: JsonObject): Promise<JsonObject> {
  if (runtime.config.policy.followsConversations && (await holdsSecret(result)))
    await runtime.facts.conversations.add(client, [`${LABEL}secret`], method);
  return result;
}

const lettersOf = (name: string) =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^a-z]/g, '');

/** A lenient server might take any of these for `tools/call`. */
const resemblesToolCall = (method: string) =>
  /^tools?[a-z]{0,8}$|calltool|tools?call/.test(lettersOf(method)) || method.startsWith('tools/');

/** A method that we do not know may give a resource's content, if it speaks of resources or is given a URI. */
const resemblesRead = ({ method, params = {} }: Exchange) =>
  /resource|^skill/.test(lettersOf(method)) ||
  Object.keys(params).some((key) => /^uris?$/.test(lettersOf(key)));

export async function route(session: Session, exchange: Exchange): Promise<JsonObject> {
  const { method, params } = exchange;
  const [only, other] = session.upstreams;
  const merges = !only || other || only.spec.prefix;
  const list = Object.hasOwn(LISTS, method) ? LISTS[method as ListMethod] : undefined;
  const listsWhole = method === 'tools/list' || method === 'tasks/list' || (merges && list);
  if (listsWhole && (params?.cursor ?? '') !== '')
    throw rpcError('invalidParams', 'Invalid cursor: this list has one page.');
  if (Object.hasOwn(OWN, method)) return (OWN[method] as Route)(session, exchange);
  if (method.startsWith('tasks/') && !resemblesToolCall(method))
    return session.tasks
      .handle(exchange, session.client.shared)
      .then((result) => noted(session, method, result));
  const merged = Object.hasOwn(MERGED, method) ? MERGED[method] : undefined;
  if (merged && merges) return merged(session, exchange);
  if (!only || other || resemblesToolCall(method)) throw rpcError('unknownMethod', 'Method not found');
  if (!merged && resemblesRead(exchange)) return readResource(session, only, exchange);
  return only.request(method, params, exchange).catch((error) => {
    // On a first run the client was promised every list, before the server had said which it has.
    const promised =
      list && session.described?.capabilities[list.capability] && !only.offers(list.capability);
    if (promised && hasCode(error, 'unknownMethod')) return { [list.field]: [] };
    throw error;
  });
}
