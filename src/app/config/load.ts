import { statSync } from 'node:fs';
import path from 'node:path';
import type { Settings } from '../../approval/settings.js';
import { ownFiles } from '../../approval/stages/own-files.js';
import { changedPins } from '../../approval/stages/pins/guard.js';
import type { ApprovalStrategy } from '../../approval/strategy.js';
import { traitsOf } from '../../approval/traits.js';
import { adviceOf, UsageError } from '../../base/errors.js';
import { isLoopback } from '../../base/http/loopback.js';
import { digest } from '../../base/json/digest.js';
import { parseJsonc, readText, type Source } from '../../base/json/jsonc.js';
import { asList, asObject } from '../../base/json/values.js';
import { stateFolder } from '../../base/state.js';
import { workingFolder } from '../../base/surroundings.js';
import { expandHome } from '../../base/system/home.js';
import { expand } from '../../base/variables.js';
import type { ServerSource, ServerSpec } from '../../call/server.js';
import { nameFault } from '../../call/server-names.js';
import { SANDBOXED_CLIENTS } from '../../clients/hook-client.js';
import { hookSettings } from '../../clients/hook-settings.js';
import { type OwnServers, recognise } from '../../effects/catalog/recognise.js';
import type { InboxSettings } from '../../inbox/address.js';
import { channelsOf } from '../../inbox/channels/away/spec.js';
import { catalogOf, type OwnCatalog } from './catalog.js';
import { configError } from './error.js';
import { policyOf } from './rules.js';
import type { ConfigFile } from './schema.js';
import { inProcessServer, placeOf, resolveServer, type ServerOverride } from './servers.js';
import { Strategies } from './strategies.js';
import { ignoredKeys, validate } from './validate.js';

/** What the command line or a program sets beside the config, or in its place. */
export interface Overrides {
  strategy?: string | ApprovalStrategy;
  holdSeconds?: number;
  preset?: ConfigFile['preset'];
  /** Whether to judge as if every client's sandbox were set up. */
  sandboxed?: boolean;
  server?: ServerOverride;
  servers?: Record<string, ServerSource>;
  /** Whether to start, and refuse every call, while the config file cannot be used. */
  standBy?: boolean;
  /** The file that a config object takes the place of. */
  standsInFor?: string;
}

/** The settings, and what only the commands need of where they came from. */
export interface Config extends Settings {
  folder: string;
  source: Source;
  written: ConfigFile;
  strategies: Strategies;
  resumeTool: boolean;
  store: string;
  warnings: string[];
  catalog: OwnCatalog;
  /** What this config would be if its file held that text. */
  withText(text: string): Promise<Config>;
}

/** Gemini CLI and Windsurf have their own words for `url`, and entries are pasted from them. */
function withUsualUrls(written: ConfigFile): ConfigFile {
  if (!written.mcpServers) return written;
  const entries = Object.entries(written.mcpServers).map(([name, { httpUrl, serverUrl, ...entry }]) => {
    const url = httpUrl ?? serverUrl;
    return [name, url && !entry.command ? { url, ...entry } : entry];
  });
  return { ...written, mcpServers: Object.fromEntries(entries) };
}

function checkEntries({ mcpServers = {} }: ConfigFile, source: Source): void {
  for (const [name, { command, url }] of Object.entries(mcpServers)) {
    const fault = nameFault(name) ?? (command && url && 'A server has a "command" or a "url", not both');
    if (fault) throw configError(source, ['mcpServers', name], fault);
  }
}

function serversOf(
  { mcpServers = {} }: ConfigFile,
  folder: string,
  own: OwnServers,
  override?: ServerOverride,
): ServerSpec[] {
  if (!override) {
    const startable = Object.entries(mcpServers).filter(
      ([, entry]) => !entry.disabled && (entry.command || entry.url),
    );
    return startable.map(([name, entry]) => resolveServer(name, entry, folder, { own }));
  }
  const fault = nameFault(override.name);
  if (fault) throw new UsageError(`--name: ${fault}.`);
  const entry = Object.hasOwn(mcpServers, override.name) ? mcpServers[override.name] : undefined;
  const settings = entry && !entry.command && !entry.url ? entry : {};
  return settings.disabled ? [] : [resolveServer(override.name, settings, folder, { override, own })];
}

/** An entry of the same name, with no command or url, holds the server's settings. */
function inProcessServersOf(
  { mcpServers = {} }: ConfigFile,
  folder: string,
  sources: Overrides['servers'] = {},
): ServerSpec[] {
  return Object.entries(sources).flatMap(([name, source]) => {
    const entry = (Object.hasOwn(mcpServers, name) && mcpServers[name]) || {};
    const fault = nameFault(name) ?? ((entry.command || entry.url) && 'The config has a server of that name');
    if (fault) throw new UsageError(`servers.${name}: ${fault}.`);
    return entry.disabled ? [] : [inProcessServer(name, entry, folder, source)];
  });
}

function storeOf({ store }: ConfigFile, folder: string, source: Source): string {
  if (!store) return path.join(stateFolder(), 'store.db');
  let location: string;
  try {
    location = expand(store);
  } catch (error) {
    throw configError(source, ['store'], adviceOf(error));
  }
  if (/^postgres(?:ql)?:\/\//.test(location)) return location;
  if (location === '' || location.includes('://'))
    throw configError(source, ['store'], 'Expected a postgres:// URL, or the path of a file');
  return path.resolve(folder, expandHome(location));
}

function inboxOf({ inbox = {} }: ConfigFile, source: Source): InboxSettings {
  const { port = 7391, host = '127.0.0.1', publicUrl, notify = !publicUrl } = inbox;
  if (!isLoopback(host) && !publicUrl)
    throw configError(
      source,
      ['inbox', 'host'],
      'An inbox off loopback needs "publicUrl"',
      'Set it to the address that approvers open.',
    );
  return { port, host, notify, publicUrl: publicUrl?.replace(/\/+$/, '') };
}

/** `input` is a file's path, or a config as an object. With neither, every call is asked. */
export async function loadConfig(
  input: string | object | undefined,
  overrides: Overrides = {},
): Promise<Config> {
  const file = typeof input === 'string' ? path.resolve(input) : overrides.standsInFor;
  const source: Source =
    file && typeof input === 'string'
      ? parseJsonc(readText(file), file)
      : { value: input ?? {}, where: () => 'config' };
  const valid = validate(source);
  const warnings = ignoredKeys(valid, source);
  const folder = file ? path.dirname(file) : workingFolder();
  const written = withUsualUrls(valid);
  checkEntries(written, source);
  const place = [file ?? (input ? `${folder} ${process.argv[1]}` : ''), ...(overrides.server?.origin ?? [])];
  const catalog = catalogOf(written, folder, source);
  const servers = [
    ...serversOf(written, folder, catalog.servers, overrides.server),
    ...inProcessServersOf(written, folder, overrides.servers),
  ].map((spec) => ({ ...spec, place }));
  const strategies = new Strategies(written.strategies ?? {}, source);
  const configured = strategies.named(written.strategy ?? 'elicitation', ['strategy']);
  const { strategy: chosen = configured } = overrides;
  const strategy = typeof chosen === 'string' ? strategies.named(chosen, ['--strategy']) : chosen;
  const ownRules = traitsOf(strategy).policy;
  const preset = overrides.preset ?? written.preset;
  const policy = ownRules.mergedWith(
    await policyOf(
      { ...written, preset, tools: { ...catalog.descriptions, ...written.tools } },
      { source, folder, servers, strategies },
    ),
  );
  const sandboxed = overrides.sandboxed ? [...SANDBOXED_CLIENTS] : written.sandboxed;
  const [inbox, pins] = [inboxOf(written, source), written.pins ?? 'ask'];
  return {
    file,
    folder,
    source,
    written,
    servers,
    strategies,
    warnings,
    catalog,
    policy,
    guards: [
      ownFiles({ files: [...asList(file), ...catalog.files], folder, policy, inbox }),
      hookSettings(policy, folder),
      changedPins(pins),
    ],
    home: place[0],
    judge:
      file && !overrides.preset && !overrides.strategy
        ? file
        : digest([
            place[0],
            file ?? written,
            overrides.preset,
            traitsOf(strategy).name,
            ownRules.rules.map(({ id }) => id),
          ]),
    savedAt: Math.floor((file && statSync(file, { throwIfNoEntry: false })?.mtimeMs) || 0),
    sandboxed: preset === 'coding' ? sandboxed : [],
    keepsUndo: written.undo !== false,
    strategy,
    web: strategies.named('web', []),
    elicitation: strategies.named('elicitation', []),
    channels: channelsOf(written.channels, written.expireSeconds),
    holdSeconds: overrides.holdSeconds ?? written.holdSeconds ?? 50,
    expireSeconds: written.expireSeconds ?? 900,
    sessionIdleSeconds: written.sessionIdleSeconds ?? 1800,
    resumeTool: written.resumeTool ?? true,
    pins,
    store: storeOf(written, folder, source),
    inbox,
    hasPreset: written.preset !== undefined,
    auth: written.auth,
    placeOf: (server) => placeOf(written.mcpServers?.[server] ?? {}, folder),
    recognise: (launch) => recognise(launch, catalog.servers),
    editConfig: async (...args) => (await import('./edit.js')).editConfig(...args),
    withText: (text) =>
      loadConfig(asObject(parseJsonc(text, file ?? '').value), { ...overrides, standsInFor: file }),
  };
}
