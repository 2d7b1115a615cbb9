import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { codingVerdict, effectsOfLine, shellCall } from '../support/effects.js';
import { tempFolder } from '../support/sandbox.js';

test.each([
  ['head -5 a | tail -n +2 | wc -l', ['read a']],
  ['sort -o b -k2 a', ['read a', 'write b']],
  ['sort --outp=b a', ['?', 'read a']],
  ['uniq a b', ['read a', 'write b']],
  ['cp a b', ['read a', 'write b', 'write b/a']],
  ['cp -rt b a', ['read a/**', 'write b/**', 'write b/a/**']],
  ['mv a b', ['delete a', 'read a', 'write b', 'write b/a']],
  ['chmod -x a', ['write a']],
  ['chmod u+s a', ['system', 'write a']],
  ['d=$(mktemp -d -p /tmp); rm -r "$d"', ['delete /tmp/tmp.XXXXXX/**', 'write /tmp/tmp.XXXXXX']],
  ['cat "$(dirname src/a)/b" "log-$(date +%F)"', ['read log-XXXXXX', 'read src/b']],
  ['grep -e a b', ['read b']],
  ['grep -rf a', ['read ./**', 'read a']],
  ['rg a', ['read ./**']],
  ['ls | rg a', ['read .']],
  ['ls | rg a </dev/null', ['read .', 'read ./**']],
  ['rg --files src', ['read src']],
  ["sed -n '1,5p;/[/]x/{s/a/b/g;p}' a", ['read a']],
  ["sed -e 's/a/b/w b' -e '1r c' a", ['read a', 'read c', 'write b']],
  ["sed '1a w b' a", ['read a']],
  ["sed 's/a/b/e' a", ['?', 'read a']],
  ["sed -i '' '/a/d' a", ['read a', 'write a']],
  ['sed -i.bak 1d a', ['read a', 'write a', 'write a.bak']],
  ['awk -F: \'$3 > 5 || /a|b/ { print $1, "x>y" }\' n=1 a', ['read a']],
  ['awk \'{ print > "b"; getline x < "c" }\' a', ['read a', 'read c', 'write b']],
  ["awk '{ print > $1 }' a", ['?', 'read a']],
  ['awk \'{ x++ /"/; system("b") } #"\' a', ['?', 'read a']],
  ["jq --arg env 1 --rawfile b b '.env' a", ['read a', 'read b']],
  ['jq -n env', ['read']],
  ["yq -i '.a = 1' a", ['read a', 'write a']],
  ["find src -name '*.ts' -newer a", ['read src']],
  ['find src -exec cat {} + -fprint b', ['read src', 'read src/**', 'write b']],
  ['find src -delete', ['delete src/**', 'discard', 'read src']],
  ['find src -print0 | xargs -0r grep -r a', ['read src', 'read src/**']],
  ['find src -print0 | xargs -0 grep -r a', ['read ./**', 'read src', 'read src/**']],
  ['find src | xargs sort', ['?', 'read ?', 'read src']],
  ['tar czf a.tgz -C src b', ['read src/b/**', 'write a.tgz']],
  ['tar -xf a.tgz -C /tmp/b', ['read a.tgz', 'write /tmp/b/**']],
  ['unzip a.zip b -l', ['?', 'read a.zip', 'write ./**']],
  ['gunzip a.gz', ['delete a.gz', 'read a.gz', 'write a']],
  ['dd if=a of=b bs=1', ['read a', 'write b']],
  ['scp a example.com:b', ['read a/**', 'send example.com:b']],
  ['kill -0 1; systemctl --user status a', ['read']],
  ['perl a.pl', ['other perl a.pl', 'read .']],
])('%j has the effects %j', async (line, effects) => expect(await effectsOfLine(line)).toEqual(effects));

test.each([
  ['powershell', 'Get-Content -Tail 5 -Path a', ['read a']],
  ['powershell', 'Select-String a -Pattern b', ['read a']],
  ['powershell', 'Set-Content -Value a b', ['write b']],
  ['powershell', 'Remove-Item -Recurse src', ['delete src/**', 'discard']],
  ['powershell', 'Remove-Item -Rec src', ['?', 'delete src']],
  ['powershell', "Get-Content '.e*'", ['?', 'read .e*']],
  ['powershell', 'ls | Select-String a', ['?', 'read .']],
  ['powershell', 'Set-Location src', ['?', 'read .']],
  ['cmd', 'type a', ['read a']],
  ['cmd', 'rd /S /Q src', ['delete src/**', 'discard']],
])('in %s, %j has the effects %j', async (shell, line, effects) =>
  expect(await effectsOfLine(line, { shell })).toEqual(effects),
);

test('a search or a copy is judged by the files that it would reach', async () => {
  const project = tempFolder();
  for (const file of ['.git/HEAD', '.env', 'src/a.ts', 'kit/workflows/ci.yml', 'links/workflows/.keep']) {
    mkdirSync(path.dirname(`${project}/${file}`), { recursive: true });
    writeFileSync(`${project}/${file}`, '');
  }
  writeFileSync(`${project}/.gitignore`, '.env\n');
  symlinkSync('../.env', `${project}/src/notes`);
  symlinkSync('../src/a.ts', `${project}/links/.mcp.json`);
  const verdicts = {
    'grep -r a': 'ask',
    'grep -r a src': 'allow',
    'grep -R a src': 'ask',
    "grep -r --include='*.ts' a": 'allow',
    'grep -r --exclude=.env a': 'allow',
    'grep -r --exclude-dir=.env a': 'ask',
    'rg --hidden a': 'allow',
    'rg -uu a': 'ask',
    "rg -g '*.ts' a": 'allow',
    "rg -g '*' a": 'ask',
    "rg -g '!.env' -g '.e*' a": 'ask',
    'find src -type f -exec cat {} +': 'allow',
    'find src -exec cat {} +': 'ask',
    "find . -name '*.ts' -o -exec cat {} +": 'ask',
    'diff . src': 'ask',
    'cp -R kit docs': 'allow',
    'cp -R kit .github': 'ask',
    'cp -R links docs': 'ask',
    'mv src /tmp/gone': 'ask',
  };
  for (const [line, verdict] of Object.entries(verdicts))
    expect([line, await codingVerdict(shellCall(line, { project }))]).toEqual([line, verdict]);
});
