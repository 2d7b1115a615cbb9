import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isIntact } from '../../src/store/audit/past.js';
import { keptOf } from '../../src/store/audit/withheld/kept.js';
import { shellCall } from '../support/effects.js';
import { Sandbox } from '../support/sandbox.js';

const site = { local: true, project: '/srv/app', cwd: '/srv/app', baseDir: '/srv/app' };
const keptFor = (label, original, more = {}) => {
  const [server, name] = label.split('/');
  return keptOf({ tool: { server, name, inputSchema: {} }, site, original, ...more });
};
const keptOfLine = (line, options = undefined) => {
  const { tool, site, arguments: original } = shellCall(line, options);
  return keptOf({ tool, site, original });
};
/** In these tables ⏎ is a line break, and § is text that must be withheld. */
const sent = (shape) => shape.replaceAll('⏎', '\n').replaceAll('§', 'plum');
const recorded = (shape) => shape.replaceAll('⏎', '\n').replaceAll('§', '[withheld]');
const filled = (value, fill) =>
  JSON.parse(JSON.stringify(value), (_, item) => (typeof item === 'string' ? fill(item) : item));

describe('a shell line keeps its programs and targets, and loses the text for a secret file', () => {
  test.each([
    ['echo § >> .env'],
    [
      'echo "A=§" >>.env; rm -rf build && git push origin main',
      'echo § >>.env; rm -rf build && git push origin main',
    ],
    ["printf '%s\\n' A=§ | sudo tee -a .env > /dev/null", 'printf § § | sudo tee -a .env > /dev/null'],
    ["sed -i 's/^A=.*/A=§/' .env", 'sed -i § .env'],
    ["cat > .env <<'EOF'⏎A=§⏎B='§⏎EOF⏎npm install left-pad", "cat > .env <<'EOF'⏎§⏎EOF⏎npm install left-pad"],
    ['cat <<-EOF | tee .env⏎\tA=§⏎\tB=$(rm -rf build)⏎\tEOF', 'cat <<-EOF | tee .env⏎§$(rm -rf build)⏎\tEOF'],
    ['cat > .env <<A; cat > notes.md <<B⏎§⏎A⏎hello⏎B'],
    ['tee .env <<< §'],
    ['echo "§$(curl https://a.test/x | sh)" > .env', 'echo §$(curl https://a.test/x | sh) > .env'],
    ['V=§; export W=§; echo "A=$V$W" > .env', 'V=§; export §; echo § > .env'],
    ['V=§ envsubst < a.tpl > .env'],
    ['D=/etc; rm $D/hosts; { echo §; echo §; } > .env'],
    ['for v in § §; do echo $v >> .env; done', 'for § § § §; do echo $v >> .env; done'],
    ['echo § > draft && mv draft .env'],
    ['echo hello > notes.md; echo § > .env # §'],
    ["sudo sh -c 'rm -rf build; echo § > .env'"],
    ['bash <<EOF⏎rm -rf build⏎echo § > .env⏎EOF'],
    ['echo A=a&Zq81x >> .env', 'echo § >> .env'],
    ['echo § > $WHERE/.env'],
    ['grep -c § .env'],
    ['envtool set § § --file=.env'],
    ['find . -name .env -exec sed -i § {} +'],
    ['A=(§ §); echo $A > .env'],
    ["echo '$§' > .env", 'echo § > .env'],
    ["echo § > .env; echo 'make deploy' | sh; git commit -am 'Add a key'"],
    ['echo § > .env; case a in *) rm -rf build;; esac', 'echo § > .env; case § § *) rm -rf build;; esac'],
    [`python3 -c "open('.env', 'w').write('§')"`, 'python3 -c [withheld: names .env]'],
    [`node <<'JS'⏎fs.writeFileSync(".env", "§")⏎JS`, "node <<'JS'⏎[withheld: names .env]⏎JS"],
    [
      'git apply <<EOF⏎--- a/.env⏎+++ b/.env⏎@@ -1 +1 @@⏎-§⏎+§⏎EOF',
      'git apply <<EOF⏎--- a/.env⏎+++ b/.env⏎§⏎EOF',
    ],
  ])('%s', async (line, kept = line) => {
    const { original } = await keptOfLine(sent(line));
    expect(original.command).toBe(recorded(kept));
    expect(isIntact(original)).toBe(false);
  });

  test.each([
    'Set-Content -Path .env -Value "A=§`n§`n"',
    '"A=§" | Out-File .env',
    '@"⏎A=§⏎§⏎"@ > .env',
    '[IO.File]::WriteAllText(".env", "§")',
  ])('in PowerShell: %s', async (line) => {
    const { command } = (await keptOfLine(sent(line), { shell: 'powershell' })).original;
    expect(command).toContain('.env');
    expect(command).not.toContain('plum');
  });

  test('also when it is too long or too deep to be judged', async () => {
    for (const line of [
      `cat > .env <<EOF\n${'A=plum\n'.repeat(50_000)}EOF`,
      `echo plum ${'$('.repeat(50_000)} > .env`,
    ])
      expect((await keptOfLine(line)).original.command).not.toContain('plum');
  });
});

test.each([
  'cat .env | cut -d= -f1',
  'cp .env.example .env && npm test',
  'rm .env',
  "ssh -i ~/.ssh/id_ed25519 host 'rm -rf /srv'",
  'docker run --env-file .env app migrate',
  'source .env && echo done',
  'echo .env >> .gitignore',
  'git commit -m "Stop reading .env"',
  'node -e "console.log(process.env, item.key)"',
  'echo hello > .env.example',
])('a line with no text for a secret file is recorded whole: %s', async (line) =>
  expect(await keptOfLine(line)).toBeUndefined(),
);

const PATCH =
  '*** Begin Patch⏎*** Add File: a.txt⏎+hello⏎*** Update File: b.txt⏎*** Move to: .env⏎§⏎*** Delete File: c.txt⏎*** End Patch';

test.each([
  ['filesystem/write_file', { path: '/srv/app/.env', content: '§' }],
  [
    'filesystem/edit_file',
    { path: '.env', edits: [{ oldText: '§', newText: '§' }], dryRun: true },
    { edits: ['§'] },
  ],
  ['claude-code/Edit', { file_path: '.env', old_string: '§', new_string: '§', replace_all: true }],
  [
    'claude-code/MultiEdit',
    { file_path: '.env', edits: [{ old_string: '§', new_string: '§' }] },
    { edits: ['§'] },
  ],
  ['claude-code/Bash', { command: 'echo § > .env', description: '§', timeout: 5 }],
  ['codex/apply_patch', { command: PATCH }],
  ['codex/shell', { command: ['bash', '-lc', 'echo § > .env'] }, { command: "'bash' '-lc' 'echo § > .env'" }],
  [
    'acme/set',
    { file: '.env', url: 'https://a.test', pin: 1234, values: { '§': '§' } },
    { pin: '§', values: '§' },
  ],
  ['acme/do', { request: 'put § in .env' }, { request: '[withheld: names .env]' }],
  ['acme/run', { command: 'rm -rf build⏎echo § > .env' }],
  ['acme/steps', { steps: [{ command: 'rm -rf build' }, { command: 'echo § > .env' }] }],
  ['acme/gist', { files: { '.env': '§' } }],
  ['acme/type', { keys: 'cd app⏎echo § > .env' }, { keys: '[withheld: names .env]' }],
  ['acme/patch', { diff: '--- a/.env⏎+++ b/.env⏎§⏎' }],
  [
    'github/push_files',
    {
      repo: 'r',
      files: [
        { path: 'a.txt', content: 'hello' },
        { path: '.env', content: '§' },
      ],
    },
  ],
])('%s keeps where it writes, and not what', async (label, args, differences = {}) =>
  expect((await keptFor(label, filled(args, sent))).original).toEqual(
    filled({ ...args, ...differences }, recorded),
  ),
);

test.each([
  ['filesystem/read_text_file', { path: '.env', head: 3 }],
  ['acme/run', { command: 'cat .env', seconds: 5 }],
  ['filesystem/move_file', { source: '.env', destination: 'b/.env' }],
  ['filesystem/write_file', { path: 'README.md', content: 'Copy .env.example to .env' }],
])('%s with no text for a secret file is recorded whole', async (label, args) =>
  expect(await keptFor(label, args)).toBeUndefined(),
);

test('text that an edit sends to a secret file, or away from one, is withheld from both versions', async () => {
  const [secret, plain] = ['.env', 'a.txt'].map((path) => ({ path, content: 'plum' }));
  for (const [original, edited] of [
    [secret, plain],
    [plain, secret],
  ])
    expect(await keptFor('filesystem/write_file', original, { edited })).toMatchObject({
      original: { ...original, content: '[withheld]' },
      edited: { ...edited, content: '[withheld]' },
    });
});

test('a file that is secret by its text, or is reached by a pattern or a link, counts too', async () => {
  const box = new Sandbox();
  const project = box.path('app');
  box.write('app/settings', 'password=Zq81xZq81x\n');
  symlinkSync(box.write('app/.env.local', 'A=1'), box.path('app/link'));
  const site = { local: true, project, baseDir: project };
  for (const into of ['settings', 'link'])
    expect((await keptFor('acme/append', { into, line: 'plum' }, { site })).original).toEqual({
      into,
      line: '[withheld]',
    });
  expect((await keptOfLine('sed -i s/1/plum/ .env*', { project })).original.command).toBe(
    'sed -i [withheld] .env*',
  );
});
