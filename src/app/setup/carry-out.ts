import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../base/errors.js';
import { readText } from '../../base/json/jsonc.js';
import { replaceFile } from '../../base/system/replace-file.js';
import { backUp } from './backups.js';
import type { Plan } from './plan.js';

/** Writes the planned file, and gives the path of its backup. */
export async function carryOut(plan: Plan): Promise<string> {
  const { client, file, before, after } = plan;
  if (!existsSync(file)) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, before, { mode: 0o600 });
  }
  if (readText(file) !== before)
    throw new UserError(
      `${file} changed in the meantime, and was left as it is.`,
      `Quit ${client.title} and try again.`,
    );
  const backup = backUp(plan, before);
  if (after === '') rmSync(file);
  else await replaceFile(file, after);
  return backup;
}
