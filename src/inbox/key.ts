import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { codeOf, UserError } from '../base/errors.js';
import { sha256 } from '../base/json/digest.js';
import { ensureStateFolder } from '../base/state.js';

/** The key of whoever can read the state folder. It is made on first use. */
export function ownerKey(): string {
  const file = path.join(ensureStateFolder(), 'inbox.key');
  if (!existsSync(file)) {
    // A link appears whole or not at all, so processes that start together agree on one key.
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, `mapa_${randomBytes(32).toString('base64url')}`, { mode: 0o600 });
    try {
      linkSync(draft, file);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    } finally {
      rmSync(draft);
    }
  }
  const key = readFileSync(file, 'utf8').trim();
  if (key.length < 32)
    throw new UserError(`The inbox key in ${file} is damaged.`, 'Delete the file to have a new one made.');
  return key;
}

/** Proves the key without showing it. The port is part of it, so a proof cannot be relayed from another. */
export function proof(key: string, purpose: 'server' | 'page', port: number, challenge: string): string {
  return createHmac('sha256', key).update(`${purpose}:${port}:${challenge}`).digest('hex');
}

export function sameSecret(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(a)), Buffer.from(sha256(b)));
}
