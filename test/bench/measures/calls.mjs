import path from 'node:path';
import { direct, ours, overHttp, pipe, plainSdk, rules, scratch } from '../contenders.mjs';
import { inRounds, medianMs, report, timed, withDrivers } from '../rounds.mjs';

const LARGE_BYTES = 8_000_000;

const onStdio = async () => ({
  'no proxy': direct(),
  pipe: pipe(),
  'plain SDK': plainSdk(),
  ours: await ours(),
});

/** What a call costs under load and alone. */
export async function compareCalls(title, drivers, rounds, base, calls = 10_000) {
  const busy = await inRounds(drivers, rounds, (driver) => driver.callsPerSecond(calls));
  report(`${title}: calls a second, 32 in flight`, busy, base);
  const alone = await inRounds(drivers, rounds, (driver) => medianMs(calls / 10, () => driver.call()));
  report(`${title}: median round trip, ms`, alone, base);
}

export async function stdio(rounds) {
  const reader = await ours({ tools: { echo: { read: 'path' } } });
  const withPath = { ...reader, sent: { path: path.join(scratch, 'work/notes.txt') } };
  await withDrivers({ ...(await onStdio()), 'ours, judging a path': withPath }, (drivers) =>
    compareCalls('stdio', drivers, rounds, ['pipe', 'plain SDK']),
  );
}

export async function http(rounds) {
  await withDrivers(
    await overHttp(),
    (drivers) => compareCalls('HTTP', drivers, rounds, 'HTTP relay', 3000),
    3000,
  );
}

export async function large(rounds) {
  const fetchLarge = (driver) =>
    timed(async () => {
      const { content } = await driver.callRaw({ bytes: LARGE_BYTES });
      if (content[0].text.length < LARGE_BYTES - 100) throw new Error('The result was cut.');
    });
  for (const [transport, contenders, base] of [
    ['stdio', await onStdio(), 'pipe'],
    ['HTTP', await overHttp(), 'HTTP relay'],
  ]) {
    const measure = async (drivers) =>
      report(`${transport}: an 8 MB result, ms`, await inRounds(drivers, rounds * 2, fetchLarge), base);
    await withDrivers(contenders, measure, 200);
  }
}

export async function manyRules(rounds) {
  const forEcho = Array.from({ length: 990 }, (_, index) => ({
    deny: 'echo',
    when: { message: { equals: `Forbidden ${index}` } },
  }));
  const contenders = {
    '10 rules': await ours({ rules: rules(10) }),
    '1,000 rules': await ours({ rules: rules(1000) }),
    '1,000 rules, 992 of them for the called tool': await ours({ rules: [...rules(10), ...forEcho] }),
  };
  await withDrivers(contenders, (drivers) => compareCalls('Rules', drivers, rounds, '10 rules', 2000), 2000);
}
