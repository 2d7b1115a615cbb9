import { UserError } from '../../base/errors.js';
import type { Store } from '../store.js';
import { forgetRows } from './calls/index-rows.js';
import { hashOf, noteAdmin } from './chain.js';
import { linkIntake } from './intake.js';

const PAGE = 5000;

type Verification = { ok: true; rows: number; head: string } | { ok: false; seq?: number; problem: string };

/** `noted` is a head hash from an earlier day: only it can expose a chain that was cut or written anew. */
export async function verifyChain(store: Store, noted?: string): Promise<Verification> {
  // A chain that takes no more rows is the one that most needs checking.
  await linkIntake(store).catch(() => {});
  const chain = await store.read((db) => db.selectFrom('audit_chain').selectAll().executeTakeFirst());
  if (!chain) return { ok: false, problem: 'The note of where the chain ends was removed.' };
  let { base_seq: seq, base_hash: hash } = chain;
  let notedSeen = noted === undefined || noted === hash;
  const first = await store.read((db) =>
    db.selectFrom('audit').select('seq').orderBy('seq').limit(1).executeTakeFirst(),
  );
  if (first && first.seq <= seq)
    return { ok: false, seq: first.seq, problem: `Row ${first.seq} lies before the chain.` };

  for (let full = true; full; ) {
    const after = seq;
    const rows = await store.read((db) =>
      db.selectFrom('audit').selectAll().where('seq', '>', after).orderBy('seq').limit(PAGE).execute(),
    );
    for (const row of rows) {
      if (row.seq !== ++seq) return { ok: false, seq, problem: `Row ${seq} was removed.` };
      hash = hashOf(hash, seq, row);
      const differs = hash !== row.hash || (seq === chain.last_seq && hash !== chain.head_hash);
      if (differs) return { ok: false, seq, problem: `Row ${seq} was altered.` };
      notedSeen ||= hash === noted;
    }
    full = rows.length === PAGE;
  }
  if (seq < chain.last_seq)
    return { ok: false, seq: seq + 1, problem: `Row ${seq + 1} and all after it were removed.` };
  if (!notedSeen) {
    return {
      ok: false,
      problem: 'The noted head is not in the chain: it was cut, written anew, or pruned past that row.',
    };
  }
  return { ok: true, rows: seq - chain.base_seq, head: hash };
}

/** Removes the oldest rows, up to the first that is not older than `before`. Returns how many. */
export async function pruneChain(store: Store, before: number): Promise<number> {
  const verification = await verifyChain(store);
  if (!verification.ok)
    throw new UserError(`Nothing was pruned, since it would hide a fault. ${verification.problem}`);
  const kept = await store.read(async (db) => {
    const { last_seq } = await db.selectFrom('audit_chain').selectAll().executeTakeFirstOrThrow();
    const first = await db
      .selectFrom('audit')
      .select('seq')
      .where('time', '>=', before)
      .orderBy('seq')
      .limit(1)
      .executeTakeFirst();
    return first?.seq ?? last_seq + 1;
  });
  let removed = 0;
  // In short steps, so that calls are not kept from the write lock.
  for (let step = PAGE; step > 0; removed += step) {
    step = await store.write(async (db) => {
      const { base_seq } = await db.selectFrom('audit_chain').selectAll().executeTakeFirstOrThrow();
      const seq = Math.min(base_seq + PAGE, kept - 1);
      if (seq <= base_seq) return 0;
      const { hash } = await db
        .selectFrom('audit')
        .select('hash')
        .where('seq', '=', seq)
        .executeTakeFirstOrThrow();
      await forgetRows(db, seq);
      await db.deleteFrom('audit').where('seq', '<=', seq).execute();
      await db.updateTable('audit_chain').set({ base_seq: seq, base_hash: hash }).execute();
      if (seq === kept - 1) {
        const reason = `Pruned the rows up to ${seq}, from before ${new Date(before).toISOString()}.`;
        await noteAdmin(db, 'pruned', reason);
      }
      return seq - base_seq;
    });
  }
  return removed;
}
