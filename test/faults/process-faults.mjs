import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { call } from './calls.mjs';
import { BROKEN_SAVES, GOOD_SAVES } from './config.mjs';
import { until } from './support.mjs';

let slowCalls = 0;

/** Strikes while an upstream is in the middle of a call, when sending it again would be most tempting. */
async function inMidCall(world, { seat, server }, strike) {
  const name = `slow${slowCalls++}`;
  const story = { server, tool: 'read', arguments: { story: name, ms: 2000, announce: true } };
  const file = `${world.workspace.runFile}.${name}`;
  let underWay;
  const pid = await until(`${name} to reach its upstream`, () => {
    // It is refused, and made again, while the store is out of order.
    underWay ??= world.guard(call(world, story, seat)).then(() => {
      underWay = undefined;
    });
    return existsSync(file) && Number(readFileSync(file, 'utf8'));
  });
  await strike(pid);
  await underWay;
}

export const killUpstream = (world, fault) => inMidCall(world, fault, (pid) => process.kill(pid, 'SIGKILL'));

export const killProxy = (world, fault) =>
  inMidCall(world, fault, () => world.proxies.restart(fault.seat.proxy, 'SIGKILL'));

export const stopProxy = (world, fault) => world.proxies.restart(fault.seat.proxy);

async function saveAndWait({ workspace, proxies }, content, reaction) {
  const logs = (await proxies.reloading()).map((child) => ({ child, from: child.log.length }));
  workspace.save(content);
  await until(`every proxy to log ${reaction}`, () =>
    logs.every(({ child, from }) => reaction.test(child.log.slice(from))),
  );
}

/** With the store out of order, the new rules apply but waiting requests cannot be judged again. */
const RELOADED = /Reloaded|While reloading: the store/;

async function saveForAWhile(world, content, reaction, lastsMs) {
  await saveAndWait(world, content, reaction);
  await sleep(lastsMs);
  await saveAndWait(world, JSON.stringify(world.workspace.config), RELOADED);
}

export function saveGoodConfig(world, { goodSave, lastsMs }) {
  const config = GOOD_SAVES[goodSave](world.workspace.config, world);
  return saveForAWhile(world, JSON.stringify(config), RELOADED, lastsMs);
}

export const saveBrokenConfig = (world, { brokenSave, lastsMs }) =>
  saveForAWhile(world, BROKEN_SAVES[brokenSave](world.workspace.config), /is not in use/, lastsMs);
