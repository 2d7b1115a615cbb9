import { Tally } from './ledger.mjs';

const SHOWN_PER_CHECK = 3;

function printTally(title, tally) {
  const counts = [...tally].sort(([, a], [, b]) => b - a);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  console.log(`${title} (${total}): ${counts.map(([kind, count]) => `${kind} ${count}`).join(', ')}`);
}

export function printSummary({ ledger, runs, violations, folder, ms }) {
  printTally('Calls, with retries', ledger.outcomes);
  printTally('Answers', ledger.answers);
  printTally('Faults', ledger.faults);
  printTally('Runs', runs);
  const took = `${Math.round(ms / 1000)} s`;
  if (violations.length === 0) return console.log(`No violation, in ${took}.`);

  const shown = new Tally();
  for (const { check, detail } of violations) {
    shown.add(check);
    if (shown.count(check) <= SHOWN_PER_CHECK) console.log(`VIOLATION, ${check}: ${detail}`);
  }
  printTally('Violations', shown);
  console.log(`Failed, in ${took}. The logs and the store are kept in ${folder}`);
}
