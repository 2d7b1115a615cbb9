import { type Arg, literal } from '../../shell/arg.js';
import { oneOf } from '../../tables.js';
import type { Use } from '../use.js';
import { takes } from './own-code.js';
import { tool } from './tool.js';

const CHECK = oneOf(`
  tests? t lint format fmt check checks typecheck types? tsc build compile bundle vet verify validate cover coverage cov
  bench benchmarks? unit integration e2e spec ci all clippy eslint prettier biome stylelint mypy ruff pytest jest vitest
  tidy assemble
`);
const MORE_THAN_A_CHECK = oneOf(`
  deploy\\w* publish\\w* release\\w* push upload ship send notify sync prod production live staging remote db database migrat\\w+
  seed reset drop destroy delete remove rm wipe purge prune nuke teardown down clean\\w* install uninstall commit tag
`);

/** Whether a task's name says that it is a check or a build, as `test:unit` and `web:build` do. */
export function isCheck(name: string | undefined): boolean {
  if (!name || !/^[\w:.-]+$/.test(name)) return false;
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])/g, '-')
    .toLowerCase()
    .split(/[:._-]/);
  const says = CHECK.test(words[0] ?? '') || CHECK.test(name.split(':').at(-1) ?? '');
  return says && !words.some((word) => MORE_THAN_A_CHECK.test(word));
}

/** Words that go on to a tool that is not known. These options mean no harm to any of the usual ones. */
const PASSED_ON = tool({
  expandsAt: true,
  syntax: 'whole',
  flags: `-v -vv -q -x -u -race -short -cover -failfast -json --verbose --quiet --silent --run --ci --bail --coverage --fix
    --check --watch --watchAll --no-watch --runInBand --passWithNoTests --update --updateSnapshot --noEmit --no-cache
    --no-coverage --nocapture --release --no-color`,
  text: `-run -skip -count -timeout -tags -parallel -bench -t -k --grep --testNamePattern --testPathPattern --timeout
    --maxWorkers --max-warnings`,
  picks: { '--reporter': oneOf('default verbose dot json basic list line spec tap') },
  code: `-exec -toolexec -vettool -overlay -ldflags -gcflags -e -r -p -c --eval --exec --require --import --loader --config
    --plugin --preload`,
  operands: 'text',
  more(use) {
    takes(use, use.operands);
    if (use.has('--fix') || /f(?:or)?ma?t|fix|prettier/.test(use.name.at(-1) ?? ''))
      for (const file of use.operands) use.path('write', file, file.reach, { sparesText: true });
  },
});

/** A task of which only the name is known, and the words that it is given. */
export function runTask(use: Use, task: Arg, args: Arg[] = []): void {
  use.here('run');
  const passed = args.filter(({ value }) => value !== '--');
  if (!isCheck(task.value))
    use.task(
      [task],
      [...passed, ...use.options('-n --dry-run --just-print').map(({ name }) => literal(name))],
    );
  else if (passed.length > 0) use.nested.continueAs(PASSED_ON, passed, [task.value ?? '']);
}

/** For a runner that pastes words into a shell line with no quotes. */
export function requirePlain(use: Use, args: Arg[]): void {
  if (args.some(({ value }) => !/^[\w./:@=,+-]*$/.test(value ?? '?')))
    use.doubt('it pastes its words into a shell line; give it plain words');
}

/** `NAME=value` words set variables, and the rest are given back. */
export function withoutVariables(use: Use, args: Arg[]): Arg[] {
  return args.filter(({ value }) => {
    const [, name, setting] = /^([^=]*)=(.*)$/s.exec(value ?? '') ?? [];
    if (name === undefined) return true;
    if (!/^\w+$/.test(name) || setting?.startsWith('-')) use.inlineCode();
    else if (!/^V=\d$/.test(value ?? '')) use.around.set(name, setting);
    use.mention([literal(setting ?? '')]);
    return false;
  });
}
