import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setJson } from '../../base/edit/json-edit.js';
import { parseJsonc, readText } from '../../base/json/jsonc.js';
import { asObject } from '../../base/json/values.js';
import { replaceFile } from '../../base/system/replace-file.js';
import type { PresetName } from '../../policy/presets/index.js';

/** `allowed` holds the tools of each server that run without asking. */
export function writeStarter(file: string, allowed: string[][], preset?: PresetName): void {
  const rules = allowed.map(
    (tools) =>
      `    { "allow": [\n${tools.map((tool) => `      ${JSON.stringify(tool)},\n`).join('')}    ] },\n`,
  );
  const text = `{
  "$schema": ${JSON.stringify(new URL('config.schema.json', import.meta.url).href)},

  // Ready-made rules, which yours add to: "read-only" or "coding".
  ${preset ? '' : '// '}"preset": "${preset ?? 'coding'}",

  // The strictest matching rule wins: deny, then ask, then allow. A save takes effect at once.
  // A pattern is "server/tool", with the server named as in your client. "doctor" lists them.
  "rules": [
${rules.join('')}    // { "allow": "fs/write_file", "when": { "path": { "within": "~/work/scratch" } } },
    // { "deny": "*", "does": { "read|write": { "glob": "**/.env" } }, "reason": "Secrets stay private." },
  ],

  // What happens when no rule matches: "allow", "ask" or "deny".
  "default": "ask",
}
`;
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text, { flag: 'wx', mode: 0o600 });
}

export function setPreset(file: string, preset: PresetName): Promise<void> {
  const text = readText(file);
  const current = asObject(parseJsonc(text, file).value);
  return replaceFile(file, setJson(text, file, [], current, { ...current, preset }));
}
