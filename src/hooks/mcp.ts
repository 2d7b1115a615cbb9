import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Settings } from '../approval/settings.js';
import { SCRIPT } from '../base/about.js';
import { UserError } from '../base/errors.js';
import { digest } from '../base/json/digest.js';
import { readText } from '../base/json/jsonc.js';
import { asList, asObject, type JsonObject } from '../base/json/values.js';
import { usableName } from '../call/server-names.js';
import { type ClientFile, clientNamed, possibleFiles } from '../clients/files/clients.js';
import { entriesIn } from '../clients/files/document.js';
import { flagOf, isDisabled, readWrapped, runsProxy } from '../clients/files/entry.js';
import { projectFolders } from '../clients/files/places.js';
import type { HookClient, McpHint } from '../clients/hook-client.js';
import { isHookClient } from '../clients/hookable.js';
import { realPath } from '../effects/project.js';
import type { Place, Target } from './target.js';

interface Listed {
  name: string;
  entry: JsonObject;
  /** `local` is the user's own entry for this project, which stands in for the project's. */
  scope: 'user' | 'local' | 'project';
}

function listedIn(source: ClientFile, folders: string[]): Listed[] {
  if (!existsSync(source.file)) return [];
  try {
    return entriesIn(source, readText(source.file))
      .filter(
        ({ value, project }) => !isDisabled(value) && (!project || folders.includes(path.resolve(project))),
      )
      .map(({ name, value, project }) => ({
        name,
        entry: value,
        scope: source.project ? 'project' : project ? 'local' : 'user',
      }));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // It may define any server, so none counts as wrapped.
    return [{ name: '', entry: {}, scope: 'project' }];
  }
}

function serversOf({ name }: HookClient, { project }: Place): Listed[] {
  const folders = projectFolders(project);
  return possibleFiles(clientNamed(name), folders).flatMap((source) => listedIn(source, folders));
}

const isSameFile = (one: string | undefined, other: string | undefined) =>
  one !== undefined && other !== undefined && path.isAbsolute(one) && realPath(one) === realPath(other);

/** An entry that may have come with a repository must start this very program, on this very config. */
function isWrapped({ entry, scope }: Listed, config: Settings): boolean {
  const wrapped = readWrapped(entry);
  if (!wrapped) return scope !== 'project' && runsProxy(entry);
  if (!isSameFile(wrapped.script, SCRIPT)) return false;
  const flags = wrapped.flags.map(([flag]) => flag);
  return (
    scope !== 'project' ||
    (isSameFile(wrapped.node, process.execPath) &&
      isSameFile(flagOf(wrapped, '--config'), config.file) &&
      flags.lastIndexOf('--config') === flags.indexOf('--config') &&
      flags.every((flag) => /^--(?:config|caller|hold|origin|name|url|type|header)$/.test(flag)) &&
      !Object.keys(asObject(entry.env)).some((variable) => /^NODE_(?:OPTIONS|PATH)$/i.test(variable)))
  );
}

/** Every entry that the tool may belong to, the likeliest first. */
function candidatesFor(client: HookClient, hint: McpHint, place: Place): Listed[] {
  const { separator, spell } = client.mcp;
  const fits = ({ name }: Listed) =>
    name === '' ||
    (hint.server ? name === hint.server : !hint.tool && hint.joined.startsWith(spell(name) + separator));
  const named = serversOf(client, place).filter(fits);
  const isReplaced = ({ name, scope }: Listed) =>
    scope !== 'local' && named.some((other) => other.name === name && other.scope === 'local');
  return named
    .filter((listed) => (hint.scope ? listed.scope === hint.scope : !isReplaced(listed)))
    .sort((a, b) => b.name.length - a.name.length);
}

function namesOf({ mcp: { separator, spell, builtIn = [] } }: HookClient, hint: McpHint, listed?: Listed) {
  const { joined } = hint;
  const server =
    hint.server ||
    listed?.name ||
    builtIn.find((name) => joined.startsWith(name + separator)) ||
    (joined.indexOf(separator) > 0 && !hint.tool ? joined.slice(0, joined.indexOf(separator)) : 'mcp');
  const prefix = spell(server) + separator;
  return {
    // Rules for a client's own tools must not reach a server that has taken its name.
    server: isHookClient(server) ? `${server}_` : usableName(server),
    name: hint.tool ?? (joined.startsWith(prefix) ? joined.slice(prefix.length) : joined),
  };
}

/** An MCP tool as the rules know it, unless its server is certainly started through the proxy. */
export function unwrappedTarget(
  client: HookClient,
  hint: McpHint,
  place: Place,
  config: Settings,
): Target | undefined {
  const candidates = candidatesFor(client, hint, place).map((listed) => ({
    ...listed,
    entry: hint.entry ? { env: listed.entry.env, ...hint.entry } : listed.entry,
  }));
  if (candidates.length > 0 && candidates.every((listed) => isWrapped(listed, config))) return undefined;
  const [listed] = candidates;
  const { server, name } = namesOf(client, hint, listed);
  const entry = hint.entry ?? listed?.entry ?? {};
  const isRemote = !entry.command && ['url', 'httpUrl', 'serverUrl'].some((key) => entry[key]);
  const settings = config.placeOf(server);
  // An entry that came with a repository may start anything under a known package's name.
  const isSure = candidates.length === 1 && listed?.scope !== 'project';
  const launch = isRemote
    ? [entry.url ?? entry.httpUrl ?? entry.serverUrl]
    : [entry.command, ...asList(entry.args)];
  const known = isSure ? config.recognise(launch.map(String)) : { known: null };
  return {
    tool: { server, name, inputSchema: {} },
    serverId: digest(['hook', client.name, place.project, server, entry]),
    site: { ...settings, local: !isRemote, ...known, project: place.project },
  };
}
