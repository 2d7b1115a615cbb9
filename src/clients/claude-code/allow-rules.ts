import { existsSync } from 'node:fs';
import { parseJsonc, readText } from '../../base/json/jsonc.js';
import { asList, asObject } from '../../base/json/values.js';
import type { ClientRule } from '../../policy/learning/carried.js';
import { ownSettingsFile } from './settings.js';

/** Words that mean the same to a shell as to a comparison of texts, and then perhaps a wildcard. */
const SHELL_RULE = /^Bash\(([\w@%+=:,./-]+(?: [\w@%+=:,./-]+)*?)(:\*| \*)?\)$/;
const FETCH_RULE = /^WebFetch\(domain:(.+)\)$/;
const TOOL_RULE = /^mcp__([\w-]+?)__([\w-]+)$/;

function read(text: string): ClientRule {
  const [, line, wildcard] = SHELL_RULE.exec(text) ?? [];
  if (line) return { text, command: { words: line.split(' '), isPrefix: wildcard !== undefined } };
  const [, server, name] = TOOL_RULE.exec(text) ?? [];
  return server && name ? { text, tool: { server, name } } : { text, host: FETCH_RULE.exec(text)?.[1] };
}

/** Only the user's own settings count. A project's may have come with its repository. */
export function claudeAllowRules(): ClientRule[] {
  const file = ownSettingsFile();
  if (!existsSync(file)) return [];
  const permissions = asObject(asObject(parseJsonc(readText(file), file).value).permissions);
  const textsOf = (list: unknown) => asList(list).filter((text) => typeof text === 'string');
  const overruled = [...textsOf(permissions.deny), ...textsOf(permissions.ask)];
  return textsOf(permissions.allow)
    .filter((text) => !overruled.includes(text))
    .map(read);
}
