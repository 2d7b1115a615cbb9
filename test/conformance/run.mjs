import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isRunning, stop, stopAll } from '../support/processes.mjs';
import { startProxy } from './proxy.mjs';
import { report } from './report.mjs';
import { installSuite, runSuite, scoredScenarios } from './suite.mjs';

const MIN_NODE = 22;
/** Written out, so that a suite which scores fewer scenarios cannot pass unnoticed. */
const EXPECTED = { '2025-11-25': 30, '2026-07-28': 37 };

async function checkRevision(revision, folder) {
  const scored = await scoredScenarios(revision);
  const proxy = await startProxy(folder);
  const suite = await runSuite(proxy.url, revision, path.join(folder, 'results'));
  const proxySurvived = isRunning(proxy);
  await stop(proxy);
  return { ...suite, revision, scored, proxySurvived, proxyLog: proxy.log };
}

function judge({ revision, scored, results, code, errors, proxySurvived, proxyLog }) {
  const passed = report(revision, scored, results);
  const expected = EXPECTED[revision];
  const ok = code === 0 && proxySurvived && passed === expected && scored.length === expected;
  if (code !== 0) console.error(`\nThe suite ended with ${code}.\n${errors}`);
  if (!proxySurvived) console.error('\nThe proxy ended before the suite did.');
  if (!ok) console.error(`\nThe proxy's log:\n${proxyLog}`);
  return {
    ok,
    total: `${revision}: ${passed} of ${scored.length} scored scenarios passed, ${expected} expected`,
  };
}

if (Number.parseInt(process.versions.node, 10) < MIN_NODE) {
  console.error(
    `The conformance suite needs Node ${MIN_NODE} or later. This is Node ${process.versions.node}.`,
  );
  process.exit(1);
}

const interrupted = new Promise((_, reject) => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => reject(new Error(`Stopped by ${signal}.`)));
  process.stdout.on('error', reject);
});
const unlessInterrupted = (work) => Promise.race([interrupted, work]);
const root = mkdtempSync(path.join(tmpdir(), 'mcp-conformance-'));

try {
  await unlessInterrupted(installSuite());
  const outcomes = [];
  for (const revision of Object.keys(EXPECTED))
    outcomes.push(judge(await unlessInterrupted(checkRevision(revision, path.join(root, revision)))));
  console.log(`\n${outcomes.map(({ ok, total }) => `${ok ? 'PASS' : 'FAIL'} ${total}`).join('\n')}`);
  process.exitCode = outcomes.every(({ ok }) => ok) ? 0 : 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await stopAll();
  rmSync(root, { recursive: true, force: true, maxRetries: 3 });
}
// After an interruption, the revision under way must start nothing more.
process.exit();
