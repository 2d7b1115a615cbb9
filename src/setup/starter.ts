import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** `allowed` holds the tools of each server that run without asking. */
export function writeStarter(file: string, allowed: string[][]): void {
  const rules = allowed.map(
    (tools) =>
      `    { "allow": [\n${tools.map((tool) => `      ${JSON.stringify(tool)},\n`).join('')}    ] },\n`,
  );
  const text = `{
  "$schema": ${JSON.stringify(new URL('config.schema.json', import.meta.url).href)},

  // The strictest matching rule wins: deny, then ask, then allow. A save takes effect at once.
  // A pattern is "server/tool", with the server named as in your client. "doctor" lists them.
  "rules": [
${rules.join('')}    // { "allow": "fs/write_file", "when": { "path": { "within": "~/work/scratch" } } },
    // { "deny": "fs/*", "when": { "path|paths": { "glob": "**/.env" } }, "reason": "Secrets stay private." },
  ],

  // What happens when no rule matches: "allow", "ask" or "deny".
  "default": "ask",
}
`;
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text, { flag: 'wx', mode: 0o600 });
}
