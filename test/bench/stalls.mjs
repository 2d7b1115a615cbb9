// How long one caller waits while another sends a costly call: node test/bench/stalls.mjs
import { rmSync } from 'node:fs';
import { CLI, echo, ours, scratch } from './contenders.mjs';
import { connect, freePort, stopAll } from './driver.mjs';

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const INPUTS = {
  'SQL with 1,200 times " or a=1"': { sql: `select 1 from t where a=1${' or a=1'.repeat(1200)}` },
  'SQL of 200 KB': { sql: `select 1${',1'.repeat(100_000)}` },
  '10,000 queries': { sql: many(10_000, (index) => `select ${index}`) },
  '26 times "-exec find"': { line: `find ${'-exec find '.repeat(26)}` },
  'A shell line of 50,000 commands': { line: 'ls a;'.repeat(50_000) },
  'A shell line of 125,000 words': { line: `eval eval ls${' a'.repeat(125_000)}` },
  '100 paths of 2,000 levels': { paths: many(100, (index) => `${scratch}/${index}${'/a'.repeat(2000)}`) },
  '20,000 paths': { paths: many(20_000, (index) => `${scratch}/${index}`) },
  '400,000 values': { other: many(400_000, (index) => index) },
  'An argument of 4 MB': { other: 'A line of a file.\n'.repeat(220_000) },
  'An argument of 60 MB': { other: 'x'.repeat(60_000_000) },
};
const rules = [
  { allow: 'echo' },
  { allow: 'tool_1', when: { sql: { sql: 'read' } } },
  { allow: 'tool_1', when: { line: { command: ['ls', 'find', 'eval'] } } },
  { allow: 'tool_1', when: { paths: { within: scratch } } },
  { deny: 'tool_1', when: { paths: { glob: '**/.env' } } },
];

async function longestWait(bystander, costlyCall) {
  let [ended, longest] = [false, 0];
  const result = costlyCall.finally(() => {
    ended = true;
  });
  // The record is written just after the answer, so a few more calls follow it.
  for (let after = 0; after < 50; after += Number(ended)) {
    const started = performance.now();
    await bystander.call();
    longest = Math.max(longest, performance.now() - started);
  }
  return [longest, (await result)._meta?.['mcp-approval-proxy/approval']?.status ?? 'ran'];
}

try {
  const port = await freePort();
  const proxy = await ours({ rules, holdSeconds: 0 }, echo({ tools: 2 }));
  const caller = await connect({ ...proxy, port, args: [CLI, 'run', '--http', `${port}`] });
  await caller.callsPerSecond(200);
  const rows = [];
  for (const [input, args] of Object.entries(INPUTS)) {
    const runs = [];
    for (const message of ['a', 'b', 'c'])
      runs.push(await longestWait(caller, caller.callRaw({ ...args, message }, 'tool_1')));
    const waits = runs.map(([ms]) => Math.round(ms)).sort((a, b) => a - b);
    rows.push({ input, outcome: runs[0][1], 'median wait, ms': waits[1], longest: waits[2] });
  }
  console.table(rows);
} finally {
  await stopAll();
  rmSync(scratch, { recursive: true, force: true });
}
