import { Cached } from './cache.js';
import { parseJsonc, readText, type Source } from './jsonc.js';
import type { ConfigFile } from './schema.js';

interface Reading {
  source: Source;
  valid: ConfigFile;
  warnings: string[];
}

async function checked(source: Source): Promise<Reading> {
  const { ignoredKeys, validate } = await import('./validate.js');
  const valid = validate(source);
  return { source, valid, warnings: ignoredKeys(valid, source) };
}

/** The cache says only that this very text is valid. The rules always come from the file. */
export async function readConfig(input: string | object = {}, usesCache = false): Promise<Reading> {
  if (typeof input !== 'string') return checked({ value: input, where: () => 'config' });
  const text = readText(input);
  const source = parseJsonc(text, input);
  const cached = usesCache ? new Cached(`warnings of ${input}`, text) : undefined;
  const known = cached?.read();
  const warnings: string[] = known ? JSON.parse(known.toString()) : (await checked(source)).warnings;
  if (!known) cached?.write(Buffer.from(JSON.stringify(warnings)));
  return { source, valid: source.value as ConfigFile, warnings };
}
