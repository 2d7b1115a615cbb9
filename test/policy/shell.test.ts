import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { allows, denies } from '../support/judge.js';
import { lacks, PROGRAMS } from '../support/needs.js';
import { tempFolder } from '../support/sandbox.js';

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

describe.skipIf(lacks('bash'))('against real bash', () => {
  const { line } = fc.letrec((tie) => ({
    word: fc.oneof(
      { maxDepth: 4, depthSize: 'small' },
      fc.constantFrom(
        'a',
        'good',
        'bad',
        '"x y"',
        "'; bad'",
        '$V',
        `\${V}`,
        '\\',
        '\\;',
        '#',
        "'",
        '"',
        '`',
        '*',
        "$'\\''",
        '\\\n',
        '{a,b}',
        '$((V))',
        '>out',
        '2>&1',
        '<<<',
        ')',
        '\n',
      ),
      fc
        .tuple(
          fc.constantFrom(
            '$(_)',
            '`_`',
            '"$(_)"',
            '<(_)',
            "'_'",
            '"_"',
            `\${U:-_}`,
            `"\${U:-'_'}"`,
            '<<E\n_\nE\n',
            "<<'E'\n_\nE\n",
            '\\`_\\`',
            '#_\n',
          ),
          tie('line'),
        )
        .map(([form, inner]) => form.replace('_', () => inner)),
    ),
    simple: fc
      .tuple(
        fc.constantFrom(
          'good',
          'good',
          'good',
          'good',
          '"good"',
          'env good',
          'bad',
          'V=1 good',
          'env',
          'eval',
          'sh -c',
        ),
        fc.array(tie('word'), { maxLength: 3 }),
        fc.constantFrom(' ', ' ', ''),
      )
      .map(([name, words, gap]) => `${name} ${words.join(gap)}`),
    line: fc.oneof(
      { maxDepth: 4, depthSize: 'small' },
      tie('simple'),
      fc
        .tuple(tie('simple'), fc.constantFrom(';', '&&', '||', '|', '\n'), tie('line'))
        .map((parts) => parts.join(' ')),
      fc
        .tuple(
          fc.constantFrom('(_)', '{ _; }', 'if _; then good; fi', '! _', 'case a in a) _;; esac'),
          tie('line'),
        )
        .map(([form, inner]) => form.replace('_', () => inner)),
    ),
  }));

  test('an allowed line runs nothing outside the list, and writes no file', async () => {
    const root = tempFolder();
    for (const folder of ['bin', 'work']) mkdirSync(`${root}/${folder}`);
    for (const name of ['good', 'bad', 'a'])
      writeFileSync(`${root}/bin/${name}`, `#!/bin/sh\necho ${name} >> ${root}/ran\n`, { mode: 0o755 });
    writeFileSync(`${root}/ran`, '');
    let allowed = 0;
    for (const text of fc.sample(line, { seed: 7391, numRuns: 6000 })) {
      if (!(await allows({ command: ['good', 'env', 'eval', 'sh'] }, text))) continue;
      allowed++;
      spawnSync(PROGRAMS.bash, ['-c', text], {
        cwd: `${root}/work`,
        env: { PATH: `${root}/bin:/usr/bin:/bin`, V: 'x[$(bad)]' },
        input: '',
      });
      expect([
        text,
        readFileSync(`${root}/ran`, 'utf8').replaceAll('good\n', ''),
        readdirSync(`${root}/work`),
      ]).toEqual([text, '', []]);
    }
    expect(allowed).toBeGreaterThan(500);
    expect(readFileSync(`${root}/ran`, 'utf8')).toContain('good');
  });
});
