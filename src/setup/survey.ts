import { homedir } from 'node:os';
import path from 'node:path';
import { readText } from '../config/jsonc.js';
import type { ServerEntry } from '../config/schema.js';
import { resolveServer, type ServerSpec } from '../config/servers.js';
import { adviceOf } from '../errors.js';
import { asList, asObject, asString, type JsonObject, mapValues } from '../json/values.js';
import { CLIENTS, existingFiles, type McpClient } from './clients.js';
import { type ClientEntry, entriesIn } from './document.js';
import { isDisabled, readWrapped, runsProxy, unwrapEntry } from './wrapping.js';

export interface FoundFile {
  client: McpClient;
  file: string;
  entries: ClientEntry[];
  /** Why it could not be read. */
  error?: string;
}

export function stateOf({ value }: ClientEntry): 'guarded' | 'unguarded' | 'disabled' {
  return isDisabled(value) ? 'disabled' : readWrapped(value) || runsProxy(value) ? 'guarded' : 'unguarded';
}

/** The clients' config files on this machine. */
export function surveyClients(): FoundFile[] {
  return CLIENTS.flatMap((client) =>
    existingFiles(client).map((file) => {
      try {
        return { client, file, entries: entriesIn(client, readText(file), file) };
      } catch (error) {
        return { client, file, entries: [], error: adviceOf(error) };
      }
    }),
  );
}

/** A file in the working folder may have come with a cloned repository, so its commands are not started unasked. */
export function isProjectFile({ client, file }: Pick<FoundFile, 'client' | 'file'>): boolean {
  return (
    client.files().length > 1 &&
    file === client.files().at(-1) &&
    file !== client.files()[0] &&
    client.name !== 'claude-desktop'
  );
}

/** The server behind a client's entry, wrapped or not, as the client would start it. */
export function specOf({ name, value, path: at }: ClientEntry, settings: ServerEntry = {}): ServerSpec {
  const wrapped = readWrapped(value);
  const entry: JsonObject = wrapped ? unwrapEntry(value, wrapped) : value;
  const folder = at[0] === 'projects' ? (at[1] ?? '.') : process.cwd();
  const known = (text: unknown) =>
    String(text)
      .replaceAll(`\${workspaceFolder}`, () => folder)
      .replaceAll(`\${userHome}`, homedir);
  const url = asString(entry.httpUrl ?? entry.serverUrl ?? entry.url);
  const spec = resolveServer(
    name,
    {
      ...settings,
      ...(url
        ? { url, type: entry.type === 'sse' ? 'sse' : undefined }
        : { command: known(entry.command), args: asList(entry.args).map(known) }),
      env: {
        ...mapValues(asObject(entry.env), (item) => (item === null ? null : known(item))),
        ...settings.env,
      },
      headers: mapValues(asObject(entry.headers ?? entry.http_headers), known),
      cwd: settings.cwd ?? (entry.cwd ? path.resolve(folder, known(entry.cwd)) : undefined),
    },
    folder,
  );
  return 'command' in spec.target ? { ...spec, target: { ...spec.target, inherits: true } } : spec;
}
