import { createReadStream, createWriteStream } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { signatureOf, Tally } from './ledger.mjs';
import { inTime, PATIENCE_MS } from './support.mjs';

/** A long campaign's record is too large to hold, and a PostgreSQL store is gone when someone looks into a failure. */
async function exportRecord({ workspace, ledger }) {
  const file = path.join(workspace.folder, 'record.jsonl');
  const child = workspace.spawn(['audit', '--json']);
  const exported = Promise.all([child.closed, pipeline(child.stdout, createWriteStream(file))]);
  const [[code]] = await inTime('the record to be read', exported, 10 * PATIENCE_MS);
  if (code !== 0) ledger.violate('record broken', `It could not be read: ${child.log}`);
  return file;
}

/** A run is recorded only if its decision is in the chain. That is verified last, so as to cover all that was read. */
export async function checkRecord(world, runs) {
  const { workspace, ledger } = world;
  const [rows, requests] = [new Tally(), new Tally()];
  for await (const line of createInterface({ input: createReadStream(await exportRecord(world)) })) {
    const row = JSON.parse(line);
    if (row.kind !== 'decision' || row.status !== 'approved') continue;
    rows.add(signatureOf({ ...row, arguments: row.edited ?? row.arguments }));
    if (row.requestId) requests.add(row.requestId);
  }
  const verified = await workspace.cli('audit', 'verify');
  if (verified.code !== 0) ledger.violate('record broken', `${verified.stdout}${verified.stderr}`.trim());

  for (const [signature, count] of Tally.of(runs.map(signatureOf))) {
    const recorded = rows.count(signature);
    if (count > recorded) ledger.violate('not recorded', `${signature}: ${count} runs, ${recorded} rows.`);
  }
  // Covers the ledger's blind spot: a dialog and the inbox that both allowed one request count as two there.
  for (const [requestId, count] of requests)
    if (count > 1) ledger.violate('twice', `Request ${requestId} let ${count} calls through.`);
}
