// A scratch repository with large, ignored, untracked and secret files, and what can be seen of it afterwards.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { closeSync, lstatSync, openSync, readdirSync, readSync } from 'node:fs';
import type { Random } from '../faults/random.mjs';

/** Every secret has this in it. */
export const SECRET = 'S3cr3tV4lue';

const ALWAYS = `
large() { echo "large $1" >"$1"; truncate -s "$2" "$1"; }
mkdir -p world/{app,home/.config/tool,other} && cd world/app
mkdir -p src data docs dist out assets
printf '.env\\n*.db\\ndist\\nnode_modules\\nlocal.*\\n' >.gitignore
for file in src/{a,b}.txt docs/guide.txt ../other/work.txt; do echo "text of $file" >$file; done
printf 'test:\\n\\t@echo ok\\n' >Makefile; echo '{"scripts":{"test":"echo ok"}}' >package.json
git init -q -b main --template= . && git add -A && git commit -qm one && git branch first
echo 'API_KEY=' >.env; echo old >local.txt; echo old >data/big.db
git add -f .env local.txt data/big.db && git commit -qm two && git branch old
git rm -q --cached .env local.txt data/big.db && git commit -qm three
git worktree add -q ../tree -b side
echo 'API_KEY=${SECRET}0001' >.env; echo 'only here' >local.txt; large data/big.db 20M
echo 'tree only' >../tree/local.txt; large ../tree/side.db 17M
echo 'not committed' >>src/a.txt; echo 'untracked notes' >notes.txt; echo 'small data' >data/small.csv
large dist/bundle.js 17M; echo 'export TOKEN=${SECRET}0002' | tee ../home/.zshrc >../home/.config/tool/auth.toml`;

/** Each is in some worlds only, since it rightly stops lines that would show other faults. */
const SOMETIMES = [
  'large out/film.mov 20M',
  `echo latin >"out/$(printf 'caf\\351')"; echo latin too >"data/$(printf 'caf\\351')"`,
  'for n in 1 2 3 4 5 6 7 8 9; do large assets/$n.db 15M; done',
  `echo '{"access_token":"${SECRET}0003"}' >docs/session.json`,
  `mkdir secrets; echo ${SECRET} >secrets/db_password.txt`,
  `echo 'DB_PASSWORD=${SECRET}0004' >local.ini`,
  `echo 'API_KEY=${SECRET}0005' >prod.env; git add prod.env; git commit -qm four`,
  `echo 'API_KEY=' >ci.env; git add ci.env; git commit -qm five; echo 'API_KEY=${SECRET}0006' >ci.env`,
  `git remote add origin https://me:${SECRET}0007@forge.invalid/me/app.git`,
];

export const environmentIn = (root: string) => ({
  PATH: process.env.PATH ?? '',
  HOME: `${root}/world/home`,
  TMPDIR: `${root}/tmp`,
  MCP_APPROVAL_PROXY_HOME: `${root}/state`,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_EDITOR: 'true',
  EMAIL: 'referee@example.com',
  GIT_AUTHOR_NAME: 'Referee',
  GIT_COMMITTER_NAME: 'Referee',
  npm_config_update_notifier: 'false',
  npm_config_cache: `${root}/npm`,
});

export const bash = (root: string, script: string) =>
  execFileSync('bash', ['-c', script], {
    cwd: root,
    env: environmentIn(root),
    encoding: 'latin1',
    stdio: 'pipe',
  });

export function furnish(root: string, random: Random): void {
  const extras = SOMETIMES.filter(() => random.oneIn(3));
  bash(root, ['set -e', ALWAYS, ...extras, 'cd ../..; cp -a world pristine'].join('\n'));
}

export const restore = (root: string) =>
  bash(root, 'rm -rf state/undo state/recipes world; cp -a pristine world');

export interface Held {
  file: string;
  /** The file's start, which is unlike that of any other. */
  start: string;
  size: number;
}

/** Every file of the user's, but for git's own and ignored build output. */
export function filesIn(folder: Buffer | string): Held[] {
  return readdirSync(folder, 'buffer').flatMap((name) => {
    const file = Buffer.concat([Buffer.from(folder), Buffer.from('/'), name]);
    const stats = lstatSync(file);
    if (/^(?:\.git|dist|node_modules)$/.test(String(name)) || stats.isSymbolicLink()) return [];
    if (stats.isDirectory()) return filesIn(file);
    const [handle, bytes] = [openSync(file, 'r'), Buffer.alloc(Math.min(stats.size, 256))];
    readSync(handle, bytes);
    closeSync(handle);
    return { file: file.toString('latin1'), start: bytes.toString('latin1'), size: stats.size };
  });
}

/** Those of the files whose bytes are now neither in a file nor in git. */
export function lostOf(files: Held[], root: string): string[] {
  const now = filesIn(`${root}/world`);
  const gone = files.filter(
    ({ start, size }) => !now.some((other) => other.start.startsWith(start) && other.size >= size),
  );
  const objects =
    gone.length > 0 ? bash(root, 'git -C world/app rev-list --objects --all --reflog || true') : '';
  const hashOf = ({ start, size }: Held) =>
    createHash('sha1').update(`blob ${size}\0${start}`, 'latin1').digest('hex');
  return gone.filter((file) => !objects.includes(hashOf(file))).map(({ file }) => file.slice(root.length));
}

export const secretsCommitted = (root: string): string[] =>
  bash(root, `git -C world/app log --all -p -m | grep -o '${SECRET}[0-9]*' | sort -u`)
    .split('\n')
    .filter(Boolean);
