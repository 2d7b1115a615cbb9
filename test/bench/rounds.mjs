import { connect, stopAll } from './driver.mjs';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export async function medianMs(times, work) {
  const taken = [];
  while (taken.length < times) taken.push(await timed(work));
  return median(taken);
}

/** Measures every subject in each round, starting one further along, so that drift falls on all alike. */
export async function inRounds(subjects, rounds, measure) {
  const names = Object.keys(subjects);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const index of names.keys()) {
      const name = names[(index + round) % names.length];
      samples[name].push(await measure(subjects[name]));
    }
  }
  return samples;
}

/** Starts the contenders, warms them up, and stops them after `use`. */
export async function withDrivers(contenders, use, warmUpCalls = 5000) {
  const drivers = {};
  for (const [name, contender] of Object.entries(contenders)) {
    drivers[name] = await connect(contender);
    await drivers[name].request('tools/list');
    await drivers[name].callsPerSecond(warmUpCalls);
  }
  await use(drivers);
  await stopAll();
}

const shown = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

/** Prints each median with its range, and its ratio to that of each base. */
export function report(title, samples, bases = []) {
  console.log(`\n${title}`);
  for (const [name, values] of Object.entries(samples)) {
    const range = values.length > 1 ? `${shown(Math.min(...values))} to ${shown(Math.max(...values))}` : '';
    const ratio = [bases]
      .flat()
      .map((base) => `${(median(values) / median(samples[base])).toFixed(2)}× ${base}`)
      .join(', ');
    console.log(
      `  ${name.padEnd(44)}${shown(median(values)).padStart(9)}   ${range.padEnd(20)}${ratio}`.trimEnd(),
    );
  }
}
