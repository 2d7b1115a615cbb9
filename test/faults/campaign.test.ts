import path from 'node:path';
import { expect, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { runToEnd } from '../support/sandbox.js';

// The limit leaves the campaign time to name a hang itself.
const LIMIT = { timeout: 900_000 };
const COUNTED = ['hook runs', 'asks after untrusted', 'budget refusals', 'undos', 'channel answers'];

async function expectCleanCampaign(store: string) {
  const args = [path.join(import.meta.dirname, 'run.mjs'), '--seed', '7391', '--store', store];
  const { code, stdout, stderr } = await runToEnd(process.execPath, args);
  expect(code, stdout + stderr).toBe(0);
  const summary = stdout.trimEnd().split('\n').at(-1);
  expect(summary).toContain('No violation');
  for (const part of COUNTED) expect(summary).toMatch(new RegExp(`\\b[1-9]\\d* ${part}`));
}

test('a short fault campaign on SQLite finds no violation', LIMIT, () => expectCleanCampaign('sqlite'));

test.skipIf(lacks('PostgreSQL'))('a short fault campaign on PostgreSQL finds no violation', LIMIT, () =>
  expectCleanCampaign('postgres'),
);
