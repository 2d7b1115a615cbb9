import { setTimeout as sleep } from 'node:timers/promises';
import { direct, echo, ours, oursOnHttp, pipe, plainSdk } from '../contenders.mjs';
import { connect } from '../driver.mjs';
import { inRounds, report, withDrivers } from '../rounds.mjs';

const IDLE_SECONDS = 10;

export async function handshakeMs(contender) {
  const driver = await connect(contender);
  await driver.stop();
  return driver.handshakeMs;
}

export async function start(rounds) {
  const slow = await ours({}, echo({ delayMs: 3000 }));
  const known = { ours: await ours(), 'ours, upstream takes 3 s': slow };
  await withDrivers(known, () => {}, 1);
  const contenders = { 'no proxy': direct(), pipe: pipe(), 'plain SDK': plainSdk(), ...known };
  const firstRuns = {
    'ours, first run': () => ours(),
    'ours, first run, upstream takes 3 s': () => ours({}, echo({ delayMs: 3000 })),
  };
  const samples = await inRounds({ ...contenders, ...firstRuns }, rounds * 2, async (contender) =>
    handshakeMs(typeof contender === 'function' ? await contender() : contender),
  );
  report('Spawn to handshake answered, ms', samples, 'pipe');
}

async function memoryOf(title, contenders, steps) {
  const samples = {};
  for (const [name, contender] of Object.entries(contenders)) {
    // A first start has more to do than the usual one.
    await handshakeMs(contender);
    const driver = await connect(contender);
    await driver.request('tools/list');
    await sleep(1000);
    samples[`${name}, idle`] = [driver.residentMegabytes()];
    let made = 0;
    for (const calls of steps) {
      await driver.callsPerSecond(calls - made);
      made = calls;
      samples[`${name}, after ${calls.toLocaleString('en')} calls`] = [driver.residentMegabytes()];
    }
    await driver.stop();
  }
  report(`Resident memory on ${title}, MB`, samples);
}

export async function memory() {
  await memoryOf('stdio', { 'plain SDK': plainSdk(), ours: await ours() }, [50_000, 500_000]);
  await memoryOf('HTTP', { ours: await oursOnHttp() }, [50_000, 200_000]);
}

export async function idle() {
  const contender = await ours({ holdSeconds: 600 }, echo({ tools: 2 }));
  const measure = async (drivers) => {
    drivers['holding a call'].callRaw({}, 'tool_1').catch(() => {});
    // The garbage collector tidies up for a while after the start.
    await sleep(20_000);
    const before = Object.values(drivers).map((driver) => driver.cpuMs());
    await sleep(IDLE_SECONDS * 1000);
    const used = Object.entries(drivers).map(([name, driver], index) => [
      name,
      [driver.cpuMs() - before[index]],
    ]);
    report(`CPU time in ${IDLE_SECONDS} idle seconds, ms`, Object.fromEntries(used));
  };
  await withDrivers(
    { 'serving the inbox': contender, 'standing by': contender, 'holding a call': contender },
    measure,
    1,
  );
}
