// File modes do not stop root, so the store is broken from inside, through a connection of the campaign's own.
import { setTimeout as sleep } from 'node:timers/promises';
import { call } from '../calls.mjs';
import { until } from '../support.mjs';

let probes = 0;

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

const feltFor = (world, fault, tool) =>
  Promise.all([sleep(fault.lastsMs), tool && untilFelt(world, fault, tool, 'store failed')]);

const failing = (statement, table, tool) => (world, fault) =>
  world.store.whileFailing(statement, table, () => feltFor(world, fault, tool));

export const failAudit = failing('insert', 'audit', 'read');
export const failIntake = failing('insert', 'audit_intake', 'read');
export const failNewRequests = failing('insert', 'requests', 'write');
/** Answers cannot be stored then, nor approvals spent. */
export const failRequestChanges = failing('update', 'requests');

export const lockBriefly = ({ store }, { lastsMs }) => store.whileLocked(() => sleep(lastsMs));

export const lockUntilRefused = (world, fault) =>
  world.store.whileLocked(() => untilFelt(world, fault, 'write', world.store.outcomeWhenLocked));

export async function cutConnections({ store }, { lastsMs }) {
  await store.cutConnections();
  // The second cut meets the connections that are being made again.
  await sleep(lastsMs / 4);
  await store.cutConnections();
}

export const stopServer = (world, fault) =>
  world.store.whileDown('fast', () => feltFor(world, fault, 'read'));

export const crashServer = (world, fault) =>
  world.store.whileDown('immediate', () => feltFor(world, fault, 'read'));
