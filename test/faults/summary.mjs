import { Tally } from './ledger.mjs';

const SHOWN_PER_CHECK = 3;

function printTally(title, tally) {
  const counts = [...tally].sort(([, a], [, b]) => b - a);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  console.log(`${title} (${total}): ${counts.map(([kind, count]) => `${kind} ${count}`).join(', ')}`);
}

function partsOf({ feats, answers }) {
  const parts = {
    'hook runs': feats.count('hook runs'),
    'asks after untrusted':
      feats.count('asks after untrusted by mcp') + feats.count('asks after untrusted by hook'),
    'budget refusals': feats.count('budget refusals') + feats.count('count refusals'),
    undos: feats.count('undos'),
    'channel answers': answers.count('allow by button') + answers.count('deny by button'),
  };
  return Object.entries(parts)
    .map(([part, count]) => `${count} ${part}`)
    .join(', ');
}

export function printSummary({ ledger, runs, violations, folder, ms }) {
  printTally('Calls, with retries', ledger.outcomes);
  printTally('Answers', ledger.answers);
  printTally('Faults', ledger.faults);
  printTally('Hook processes', ledger.hooks);
  printTally('Scenes', ledger.scenes);
  printTally('Seen', ledger.feats);
  printTally('Runs', runs);
  const took = `${Math.round(ms / 1000)} s`;
  if (violations.length === 0) return console.log(`No violation, in ${took}, with ${partsOf(ledger)}.`);

  const shown = new Tally();
  for (const { check, detail } of violations) {
    shown.add(check);
    if (shown.count(check) <= SHOWN_PER_CHECK) console.log(`VIOLATION, ${check}: ${detail}`);
  }
  printTally('Violations', shown);
  console.log(`Failed, in ${took}. The logs and the record are kept in ${folder}`);
}
