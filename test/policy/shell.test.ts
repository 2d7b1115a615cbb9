import { describe, expect, test } from 'vitest';
import { evaluate } from '../../src/policy/evaluate.js';
import { Policy } from '../../src/policy/policy.js';
import { effectsOfLine, shellCall } from '../support/effects.js';
import { allows, denies } from '../support/judge.js';

const ALLOWED = {
  command: ['echo', 'git status', 'timeout', 'sudo systemctl status', 'xargs', 'find', 'printf'],
};

test.each([
  'echo a; echo "b $HOME" && git status -s | echo *.ts',
  '\'git\' "status" 2>&1 >/dev/null',
  'echo $(git status) < input',
  'echo a # ; touch b',
  "echo <<'EOF'\n$(touch a)\nEOF",
  'timeout 5 git status',
  'sudo systemctl status nginx',
  'for f in a b; do echo "$f"; done',
  "find . -name '*.ts'",
])('allows %j', async (line) => expect(await allows(ALLOWED, line)).toBe(true));

test.each([
  ...[';', '&&', '||', '|', '&', '\n'].map((joint) => `echo a ${joint} touch b`),
  ...[
    '$(touch b)',
    '`touch b`',
    '<(touch b)',
    '"$(touch b)"',
    `\${a:-$(touch b)}`,
    '> file',
    '>> file',
    '&> file',
    '>&file',
    '<> file',
    '<<EOF\n$(touch b)\nEOF',
    '<<< `touch b`',
    '< /dev/tcp/host/1',
  ].map((rest) => `echo a ${rest}`),
  ...['PATH=/x ', 'GIT_PAGER=x ', 'PATH=/x; ', 'env ', '/tmp/', './', 'git() { echo; }; '].map(
    (start) => `${start}git status`,
  ),
  'git statusx',
  'git push',
  'git',
  'git $X',
  '$X',
  'echo "a',
  '',
  '# nothing',
  '{ echo a; } > file',
  'echo $((x))',
  `echo \${x@P}`,
  `echo \${!x}`,
  'for PATH in /x; do git status; done',
  'timeout 5 touch b',
  'echo a | xargs touch',
  'find . -exec touch {} +',
  "printf -v 'a[$(touch b)]' x",
  "[[ 'a[$(touch b)]' -eq 1 ]] && echo",
  'sudo systemctl stop nginx',
])('does not allow %j', async (line) => expect(await allows(ALLOWED, line)).toBe(false));

const DENIED = { command: ['touch', 'git push'] };

test.each([
  '"touch" a',
  "t'ou'ch a",
  '\\touch a',
  '/usr/bin/touch a',
  'TOUCH.EXE a',
  'env A=1 touch a',
  'env -S "touch a"',
  "sh -c 'touch a'",
  'bash -lc "env touch a"',
  'sudo -u root nice -n 1 touch a',
  'eval touch a',
  'xargs -I{} touch {}',
  'find . -exec touch {} \\;',
  'echo touch a | sh',
  '$X a',
  '{touch,a}',
  '/usr/bin/tou?h a',
  "$'\\x74ouch' a",
  'echo $(touch a)',
  'if true; then touch a; fi',
  'git -C x push',
  'git "$VERB"',
  'command touch a',
  'time touch a',
  'echo push | xargs git',
  'echo "unclosed',
])('denies %j', async (line) => expect(await denies(DENIED, line)).toBe(true));

test.each([
  'echo touch',
  'git status > file',
  'A=1 ls *.ts',
  'git commit -m "do not push"',
  'command -v touch',
  'sudo ls',
  'bash build.sh',
  'echo "$HOME" $((1 + 2))',
])('does not deny %j', async (line) => expect(await denies(DENIED, line)).toBe(false));

/** Tells a line in which `rm` is found from one that is only in doubt. */
async function verdictOn(line) {
  const rule = { deny: '*', when: { command: { command: 'rm' } }, doubt: 'ask' };
  return (await evaluate(Policy.from([rule], undefined, '/'), shellCall(line), [])).action;
}

test.each([
  'echo "$(echo `rm a`)"',
  'b=$(rm a) echo',
  'echo < "$(rm a)"',
  'echo <(rm a)',
  'echo <<E\n$(rm a)\nE',
  '{ echo; } <<< "$(rm a)"',
  'for f in $(rm a); do echo; done',
  'until (rm a); do echo; done',
  'if echo; then echo; elif echo; then echo; else rm a; fi',
  'exit; rm a',
  "timeout 5 bash -ec 'echo $(rm a)'",
  'echo $(rm a); case',
])('a rule on commands and a rule on effects both see the `rm` in %j', async (line) => {
  expect(await verdictOn(line)).toBe('deny');
  expect(await effectsOfLine(line)).toContain('delete a');
});

test('a line with too many nested scripts is in doubt, and a denied command in it is still denied', async () => {
  const deep = `${'eval '.repeat(6)}ls ${'a'.repeat(2000)}`;
  const lines = [deep, `sh -c 'rm a' "$(${deep})"`, `${deep}; sh -c 'rm a'`];
  expect(await Promise.all(lines.map(verdictOn))).toEqual(['ask', 'deny', 'deny']);
});

const judged = async (line, shell) => {
  const options = { site: { local: true, shell } };
  const allowed = { command: ['ls', 'wc', 'cat', 'git status', 'git commit', 'findstr', '.\\gradlew test'] };
  return [
    await allows(allowed, line, options),
    await denies({ command: ['rm', 'mkdir', 'git push'] }, line, options),
  ];
};

describe.each([undefined, 'sh', 'bash', 'zsh'])('where the shell is %s', (shell) => {
  test.each([
    "ls {a['$(rm victim)']}>/dev/null",
    "ls $\\\n'\\'' ;rm victim #'",
    'ls "$\\\n(rm victim)"',
    'ls <\\\n(rm victim)',
    'wc <<E\nE\\\n\nrm victim\nE',
    "wc <<-'\tE'\n\tE\nrm victim",
    "git status *(e:'mkdir X':)",
    'ls $a[$b]',
    'ls =(rm victim)',
    'ls {Z..a}',
    'git >&-push',
    'ls "$(cat <<\'E\'\n) `rm victim` (\nE\n)"',
    'ls $(cat <<E\nE)\nrm victim\nE\n)',
    "OPTIND='a[$(rm victim)]'",
    "printf %d 'path[$(rm victim)]'",
    'ls 中\\; rm victim',
    'C:\\Tools\\git.exe push',
  ])('%j is neither allowed nor let past a deny', async (line) => {
    expect(await judged(line, shell)).toEqual([false, true]);
  });

  test.each([
    'git status \\\n  --short \\\n  && ls',
    "git commit -m \"$(cat <<'EOF'\nFix it (at last); don't `rm` it\nEOF\n)\"",
    'ls ~/a src/{a,b}/*.ts `ls` | wc -l',
    'if ls a; then wc a; elif ! ls b; then (ls); else { ls; }; fi',
    "cat <<-A <<'B'\n\t$(ls)\n\tA\n$(rm a)\nB\nls # rm",
  ])('%j is allowed', async (line) => expect((await judged(line, shell))[0]).toBe(true));

  test("bash's and zsh's own operators are read only when one of them is named", async () => {
    const isNamed = shell === 'bash' || shell === 'zsh';
    for (const line of ['ls &>/dev/null rm victim', 'wc <<< a', 'wc <(ls)', 'ls |& wc'])
      expect([line, await judged(line, shell)]).toEqual([line, [isNamed, !isNamed]]);
  });

  test.each(['ls 1&>/dev/null', 'ls 2&>>/dev/null', 'ls {a}&>/dev/null'])(
    '%j cannot be judged, as only zsh finds a descriptor in it',
    async (line) => expect(await judged(line, shell)).toEqual([false, true]),
  );
});

describe.each([
  [
    'powershell',
    ['git status .\\src\\; mkdir X', 'git status @(mkdir X)', 'git status "a”; mkdir X; “b"', 'iex a'],
  ],
  [
    'cmd',
    ["git status ' & mkdir X & '", 'git status # & mkdir X', 'git status %A%', 'mkdir/p X', 'g^it push'],
  ],
])('in %s', (shell, hostile) => {
  test.each([...hostile, 'C:\\Tools\\git.exe push', 'git status "a&mkdir X"', 'git status && GIT.EXE push'])(
    '%j is neither allowed nor let past a deny',
    async (line) => expect(await judged(line, shell)).toEqual([false, true]),
  );

  test.each([
    'git status --short',
    'git status --short | findstr src',
    'git status .\\src\\ 2>&1 && git commit -m "Fix the build (again)"',
    '.\\gradlew test --tests="a b"',
  ])('%j is allowed', async (line) => expect(await judged(line, shell)).toEqual([true, false]));

  test('a redirection into a file is not allowed', async () => {
    expect(await judged('git status > notes.txt', shell)).toEqual([false, false]);
  });
});

test.each([
  `find ${'-exec find '.repeat(26)}`,
  `${'eval '.repeat(40_000)}ls`,
  `ls ${'$(ls '.repeat(20_000)}`,
  `ls ${'a'.repeat(300_000)}`,
])('a line past a limit cannot be judged, and the next one can (%#)', async (line) => {
  const allowed = { command: ['find', 'eval', 'ls'] };
  expect([await allows(allowed, line), await denies(DENIED, line)]).toEqual([false, true]);
  expect(await allows(allowed, 'ls')).toBe(true);
});
