// How many real shell lines a list of common prefixes allows, beside another checkout:
// tsx test/bench/shell-traces.ts --against CHECKOUT [--shell NAME] [--show] FILE.jsonl…
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import * as ours from '../support/judge.js';

const PREFIXES =
  `cd,ls,pwd,cat,head,tail,wc,echo,printf,grep,rg,find,sed,awk,sort,uniq,cut,tr,diff,jq,which,test,true,sleep,xargs,mkdir
git status,git diff,git log,git show,git branch,git add,git commit,git fetch,git rev-parse,gh pr,gh api,gh run
npm test,npm run,bun test,bun run,go test,go build,go vet,mise run,make,pytest,cargo test`.split(/[,\n]/);
const DENIED = ['rm', 'sudo', 'git push', 'curl'];

const { values, positionals } = parseArgs({
  options: { against: { type: 'string' }, shell: { type: 'string' }, show: { type: 'boolean' } },
  allowPositionals: true,
});
const theirs = await import(path.resolve(values.against, 'test/support/judge.ts'));
const options = { site: { local: true, shell: values.shell } };
const lines = positionals
  .flatMap((file) => readFileSync(file, 'utf8').trim().split('\n'))
  .map((line) => JSON.parse(line))
  .filter((call) => call.tool === 'Bash' && typeof call.arguments.command === 'string')
  .map((call) => call.arguments.command);

for (const [verb, command] of [
  ['allows', PREFIXES],
  ['denies', DENIED],
]) {
  const counts = { lines: lines.length, theirs: 0, onlyTheirs: 0, onlyOurs: 0 };
  for (const line of lines) {
    const [before, now] = await Promise.all(
      [theirs, ours].map((code) => code[verb]({ command }, line, options)),
    );
    if (before) counts.theirs++;
    if (before === now) continue;
    counts[before ? 'onlyTheirs' : 'onlyOurs']++;
    if (values.show) console.log(verb, before ? 'only theirs' : 'only ours', JSON.stringify(line));
  }
  console.log(verb, JSON.stringify(counts));
}
