// File modes do not stop root, so the store is broken from inside, through a connection of the campaign's own.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { call } from './calls.mjs';
import { until } from './support.mjs';

let probes = 0;

async function between({ workspace }, breakIt, mendIt, meanwhile) {
  const db = new DatabaseSync(path.join(workspace.state, 'store.db'), { timeout: 10 });
  const execute = (sql) =>
    until(`the store to take "${sql}"`, () => {
      try {
        db.exec(sql);
        return true;
      } catch (error) {
        if (!/locked/.test(error.message)) throw error;
        return false;
      }
    });
  try {
    await execute(breakIt);
    await meanwhile().finally(() => execute(mendIt));
  } finally {
    db.close();
  }
}

/** Keeps a call coming until some call has met the fault, however little other traffic there is. */
async function untilFelt(world, { seat, server }, tool, outcome) {
  const { outcomes } = world.ledger;
  const before = outcomes.count(outcome);
  let underWay = false;
  await until(`a call to end as "${outcome}"`, () => {
    if (!underWay) {
      underWay = true;
      const story = { server, tool, arguments: { story: `probe${probes++}`, ms: 0 } };
      world.guard(call(world, story, seat)).then(() => {
        underWay = false;
      });
    }
    return outcomes.count(outcome) > before || world.ledger.violations.length > 0;
  });
}

const failing = (statement, tool) => (world, fault) =>
  between(
    world,
    `create trigger fault before ${statement} begin select raise(abort, 'disk is full'); end`,
    'drop trigger fault',
    () => Promise.all([sleep(fault.lastsMs), tool && untilFelt(world, fault, tool, 'store failed')]),
  );

export const failAudit = failing('insert on audit', 'read');
export const failNewRequests = failing('insert on requests', 'write');
/** Answers cannot be stored then, nor approvals spent. */
export const failRequestChanges = failing('update on requests');

export const lockBriefly = (world, { lastsMs }) =>
  between(world, 'begin immediate', 'rollback', () => sleep(lastsMs));

export const lockUntilRefused = (world, fault) =>
  between(world, 'begin immediate', 'rollback', () => untilFelt(world, fault, 'read', 'store locked'));
