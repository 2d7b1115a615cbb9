import { existsSync } from 'node:fs';
import { asList, asObject, asString, type JsonObject, mapValues, omit } from '../../base/json/values.js';
import { HOME_VARIABLE } from '../../base/state.js';
import { usableName } from '../../call/server-names.js';
import type { ClientEntry } from '../../clients/files/document.js';
import { flagOf, type Wrapped } from '../../clients/files/entry.js';
import type { McpClient } from '../../clients/files/mcp-client.js';
import type { Launcher } from './launcher.js';

/** What `unwrap` needs and the command line does not say. It never holds a value of the user's. */
const UNDO_VARIABLE = 'MCP_APPROVAL_PROXY_UNDO';
const URL_KEYS = ['httpUrl', 'serverUrl', 'url'];
const HEADER_KEYS = ['headers', 'http_headers'];
/** Ways to sign in that only the client can carry out. */
const CLIENT_ONLY_KEYS = [
  'oauth',
  'auth',
  'authProviderType',
  'headersHelper',
  'bearer_token',
  'bearer_token_env_var',
  'scopes',
  'oauth_resource',
];

/** Why the entry cannot be started through the proxy, if it cannot. */
export function obstacleIn(entry: JsonObject): string | undefined {
  if (typeof entry.command === 'string') return undefined;
  const url = URL_KEYS.map((key) => asString(entry[key])).find(Boolean);
  if (!url) return 'it has no command or URL of its own';
  if (!/^(?:https?:|[${])/.test(url)) return 'its transport is not HTTP';
  const key = CLIENT_ONLY_KEYS.find((candidate) => entry[candidate] != null && entry[candidate] !== false);
  if (key) return `its "${key}" is something that only the client can do`;
  return /^\w+:\/\/[^/]*@|[?&][^=]*(?:key|token|secret|auth)[^=]*=/i.test(url)
    ? 'its URL holds a secret, which would show on a command line; move it into a header'
    : undefined;
}

const LONGEST_HOLD = 600;

function holdWithin(patience: number): string {
  const seconds = Math.min(LONGEST_HOLD, patience * 0.8);
  return String(seconds < 1 ? Math.floor(seconds * 100) / 100 : Math.floor(seconds));
}

function remoteParts(client: McpClient, entry: JsonObject) {
  const urlKey = URL_KEYS.find((key) => entry[key]) ?? 'url';
  const headerKey = HEADER_KEYS.find((key) => entry[key]);
  const headers = Object.entries(asObject(headerKey && entry[headerKey]));
  const variables = headers.map((_, index) => `MCP_APPROVAL_PROXY_HEADER_${index + 1}`);
  // Codex can name a variable for a header, and passes on the variables in `env_vars`.
  const named = Object.entries(asObject(entry.env_http_headers));
  const pairs = [
    ...headers.map(([header], index) => `${header}=${variables[index]}`),
    ...named.map((pair) => pair.join('=')),
  ];
  return {
    flags: [
      '--url',
      entry[urlKey],
      ...(entry.type === 'sse' ? ['--type', 'sse'] : []),
      ...pairs.flatMap((pair) => ['--header', pair]),
    ],
    env: Object.fromEntries(headers.map(([, value], index) => [variables[index], value])),
    undo: {
      url: urlKey,
      headers: headerKey,
      type: asString(entry.type) ?? (client.localType ? 'none' : undefined),
      oauth: entry.oauth === false && 'false',
    },
    rest: {
      ...omit(
        entry,
        urlKey,
        headerKey ?? '',
        'env_http_headers',
        ...(entry.oauth === false ? ['oauth'] : []),
      ),
      ...((entry.type || client.localType) && { type: client.localType ?? 'stdio' }),
      ...(named.length > 0 && { env_vars: named.map(([, variable]) => variable) }),
    },
  };
}

export function wrapEntry(
  client: McpClient,
  { name, value: entry, project, patience }: ClientEntry,
  launcher: Launcher,
  { isCopy = false } = {},
): JsonObject {
  const remote = typeof entry.command === 'string' ? undefined : remoteParts(client, entry);
  const extras = omit(client.extras ?? {}, ...Object.keys(entry));
  const setsHome = launcher.home && !(HOME_VARIABLE in asObject(entry.env));
  const notes = Object.entries({
    ...remote?.undo,
    copy: isCopy && 'true',
    added: [...Object.keys(extras), ...(setsHome ? ['home'] : [])].join('+'),
  }).filter(([, value]) => value);
  const env = {
    ...asObject(entry.env),
    ...remote?.env,
    ...(setsHome && { [HOME_VARIABLE]: launcher.home }),
    ...(notes.length > 0 && { [UNDO_VARIABLE]: notes.map((note) => note.join(':')).join(' ') }),
  };
  const flags = [
    '--config',
    launcher.config,
    '--caller',
    client.name,
    '--hold',
    patience ? holdWithin(patience) : String(client.holdSeconds),
    ...(project ? ['--origin', project] : []),
    '--name',
    usableName(name),
  ];
  const target = remote?.flags ?? ['--', entry.command, ...asList(entry.args)];
  return {
    ...(remote?.rest ?? entry),
    ...extras,
    command: launcher.node,
    args: [launcher.script, 'run', ...flags, ...target],
    ...(Object.keys(env).length > 0 && { env }),
  };
}

const notesOf = (entry: JsonObject): Record<string, string | undefined> =>
  Object.fromEntries(
    (asString(asObject(entry.env)[UNDO_VARIABLE]) ?? '').split(' ').map((note) => note.split(':')),
  );

/** Whether it only stands in for an entry of a shared file. */
export const isCopy = (entry: JsonObject) => notesOf(entry).copy !== undefined;

/** From the entry as it is now, so that edits made since it was wrapped are kept. */
export function unwrapEntry(entry: JsonObject, wrapped: Wrapped): JsonObject {
  const before = asObject(entry.env);
  const undo = notesOf(entry);
  const added: string[] = undo.added?.split('+') ?? [];
  const pairs = wrapped.flags
    .filter(([flag]) => flag === '--header')
    .map(([, pair]) => pair.split('=') as [string, string]);
  const carried = pairs.filter(([, variable]) => variable in before);
  const named = pairs.filter(([, variable]) => !(variable in before));
  const env = omit(
    before,
    UNDO_VARIABLE,
    ...(added.includes('home') ? [HOME_VARIABLE] : []),
    ...carried.map(([, variable]) => variable),
  );
  const emptied = Object.keys(env).length === 0 && Object.keys(before).length > 0;
  const rest = omit({ ...entry, env }, ...added, ...(emptied || !entry.env ? ['env'] : []));

  const url = flagOf(wrapped, '--url');
  const [command, ...args] = wrapped.command;
  if (url === undefined)
    return args.length > 0 ? { ...rest, command, args } : { ...omit(rest, 'args'), command };
  return {
    ...omit(
      rest,
      'command',
      'args',
      ...(named.length > 0 ? ['env_vars'] : []),
      ...(undo.type === 'none' ? ['type'] : []),
    ),
    ...(undo.type && undo.type !== 'none' && { type: undo.type }),
    ...(undo.oauth && { oauth: false }),
    [undo.url ?? 'url']: url,
    ...((undo.headers || carried.length > 0) && {
      [undo.headers ?? 'headers']: mapValues(Object.fromEntries(carried), (variable) => before[variable]),
    }),
    ...(named.length > 0 && { env_http_headers: Object.fromEntries(named) }),
  };
}

/** A wrapped entry whose install has gone, or whose hold outlasts its time limit, made right. Other flags stay. */
export function mended(
  { value, patience }: ClientEntry,
  wrapped: Wrapped,
  launcher: Launcher,
): JsonObject | undefined {
  const hasMoved = !existsSync(wrapped.node) || !existsSync(wrapped.script);
  const isTooLong = patience !== undefined && Number(flagOf(wrapped, '--hold')) >= patience;
  if (!hasMoved && !isTooLong) return undefined;
  const { node, script } = hasMoved ? launcher : wrapped;
  const args = asList(value.args).with(0, script);
  return {
    ...value,
    command: node,
    args: isTooLong ? args.with(args.indexOf('--hold') + 1, holdWithin(patience)) : args,
  };
}
