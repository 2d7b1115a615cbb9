import { UsageError } from '../base/errors.js';
import type { JsonObject } from '../base/json/values.js';
import { didYouMean } from '../base/text/nearest.js';
import { CLAUDE_CODE } from './claude-code/hook.js';
import { CODEX } from './codex/hook.js';
import { COPILOT } from './copilot/hook.js';
import { CURSOR } from './cursor/hook.js';
import { GEMINI } from './gemini/hook.js';
import type { HookClient, HookSettings } from './hook-client.js';
import { VSCODE } from './vscode/hook.js';

/** Those with the surest marks come first. */
const ALL = [CURSOR, GEMINI, CLAUDE_CODE, CODEX, COPILOT, VSCODE];

export type Hookable = HookClient & { settings: HookSettings };

export const HOOKABLE = ALL.filter((client): client is Hookable => client.settings !== undefined);

export const isHookClient = (name: string) => ALL.some((client) => client.name === name);

export function hookClientNamed(name: string): Hookable {
  const client = HOOKABLE.find((candidate) => candidate.name === name);
  const names = HOOKABLE.map((known) => known.name).sort();
  if (!client)
    throw new UsageError(
      `There is no hook for "${name}".`,
      didYouMean(name, names) ?? `There are hooks for: ${names.join(', ')}.`,
    );
  return client;
}

/** Clients run each other's hooks, so the input says more than the command line does. */
export function senderOf(input: JsonObject, installedFor: HookClient): HookClient {
  return ALL.find((client) => client.sent(input)) ?? installedFor;
}
