import { parseJsonc, readText, type Source } from '../../base/json/jsonc.js';
import { Cached } from './cache.js';
import type { ConfigFile } from './schema.js';

interface Reading {
  source: Source;
  valid: ConfigFile;
  warnings: string[];
  /** This very text has been loaded before, with no fault. */
  isProven?: boolean;
  /** Call once it has. */
  noteProven?(): void;
}

async function checked(source: Source): Promise<Reading> {
  const { ignoredKeys, validate } = await import('./validate.js');
  const valid = validate(source);
  return { source, valid, warnings: ignoredKeys(valid, source) };
}

/** The cache spares only the checks. The rules always come from the file. */
export async function readConfig(input: string | object = {}, usesCache = false): Promise<Reading> {
  if (typeof input !== 'string') return checked({ value: input, where: () => 'config' });
  const text = readText(input);
  const source = parseJsonc(text, input);
  const valid = source.value as ConfigFile;
  const cached = usesCache ? new Cached(`warnings of ${input}`, text) : undefined;
  const known = cached?.read();
  if (known) return { source, valid, warnings: JSON.parse(known.toString()), isProven: true };
  const { warnings } = await checked(source);
  return { source, valid, warnings, noteProven: () => cached?.write(Buffer.from(JSON.stringify(warnings))) };
}
