import path from 'node:path';
import { expect, test } from 'vitest';
import { runToEnd } from '../support/sandbox.js';

// The limit leaves the campaign time to name a hang itself.
test('a short fault campaign finds no violation', { timeout: 300_000 }, async () => {
  const campaign = path.join(import.meta.dirname, 'run.mjs');
  const { code, stdout, stderr } = await runToEnd(process.execPath, [campaign, '--seed', '7391']);
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toContain('No violation');
});
