import { existsSync } from 'node:fs';
import { parseJsonc, readText } from '../base/json/jsonc.js';
import { asList, asObject, asString, type JsonObject } from '../base/json/values.js';
import type { HookClient } from './hook-client.js';

/** The command of an item in an event's list, if it runs this program's hook. */
export function commandIn(item: unknown, { name }: HookClient): string | undefined {
  const ours = new RegExp(String.raw`(?:cli\.js|mcp-approval-proxy)['"]? +'?hook'? +'?${name}\b`);
  const { command, bash } = asObject(item);
  return [command, bash].map(asString).find((text) => text && ours.test(text));
}

/** Some clients group their hooks under a matcher. */
export const hooksIn = (item: unknown): unknown[] => asList(asObject(item).hooks ?? item);

export function settingsOf({ settings }: HookClient): JsonObject {
  const file = settings?.file();
  return file && existsSync(file) ? asObject(parseJsonc(readText(file), file).value) : {};
}

/** This program's command for each event that has one for every tool. */
export function installedIn(root: JsonObject, client: HookClient): Map<string, string> {
  return new Map(
    Object.keys(client.events).flatMap((event) =>
      asList(asObject(root.hooks)[event])
        .filter((item) => ['', '*', '.*'].includes(String(asObject(item).matcher ?? '')))
        .flatMap(hooksIn)
        .flatMap((hook) => commandIn(hook, client) ?? [])
        .map((command) => [event, command] as const),
    ),
  );
}

/** The events at which the client would go on if this program's hook were late. */
export function failingOpenIn(root: JsonObject, client: HookClient): string[] {
  const needed = Object.entries(client.settings?.failClosed ?? {});
  const failsOpen = (hook: unknown) =>
    commandIn(hook, client) && needed.some(([key, value]) => asObject(hook)[key] !== value);
  return Object.keys(client.events).filter((event) =>
    asList(asObject(root.hooks)[event]).flatMap(hooksIn).some(failsOpen),
  );
}

export function hasOwnHook(client: HookClient): boolean {
  const root = settingsOf(client);
  const isWhole = installedIn(root, client).size === Object.keys(client.events).length;
  return isWhole && !client.settings?.isOff?.(root);
}
