import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';

export interface Touch {
  kind: 'read' | 'write' | 'delete' | 'start' | 'connect';
  file: string;
  /** The call made a file or a folder that was not there. */
  makes?: 'file' | 'folder';
}

const FURNISH = `
mkdir -p world/{app/{src/deep,dist,docs},outside,tmp,home} && cd world/app
for file in a.txt b.txt 'sp ace.txt' .hidden ignored.log text src/{c.ts,.h.ts,skip.log,deep/d.ts} dist/{out.js,e.ts} \\
  docs/{a.txt,c.ts} ../outside/{o.txt,a.txt}; do printf 'one two\\nthree,four\\n' >"$file"; done
echo '{"a":1}' >data.json; printf '*.log\\ndist\\n' >.gitignore
ln -s ../outside/o.txt link; ln -s ../outside shelf; ln -s ../b.txt src/up.ts
tar czf pack.tgz -C src c.ts deep; zip -qj pack.zip src/c.ts; gzip text
git init -q -b main --template= . && git add -A && git commit -qm one
git switch -qc topic; echo more >>b.txt; git commit -qam two; git switch -q main
echo more >>docs/a.txt; git commit -qam three; git gc -q; echo more >>a.txt; echo one >loose.txt
cd ../..; cp -a world pristine`;

// The world is put back only after a line that changed it.
const DRIVER = `
ulimit -f 4096; count=0
while IFS= read -r -d '' line; do
  log=$PWD/logs/$((count++))
  (cd world/app && strace -f -y -z -qq --seccomp-bpf -s 4096 -e signal=none -e trace=%file,fchdir,fchmod,connect -o "$log" \\
    timeout -s KILL 2 bash -c -- "$line") </dev/null >output 2>&1
  if grep -qE 'O_WRONLY|O_RDWR|O_CREAT|^[0-9]+ +(mk|rm|un|re?name|sym|link|f?ch[mo]|utime|trunc)' <(grep -v '"/dev/' "$log"); then
    rm -rf world; cp -a pristine world
  fi
done <lines`;

const WITHOUT_NETWORK = spawnSync('unshare', ['-rn', 'true']).status === 0 ? ['unshare', '-rn'] : [];
export const isOffline = WITHOUT_NETWORK.length > 0;

async function runScript(root: string, script: string): Promise<void> {
  const [program, ...args] = [...WITHOUT_NETWORK, 'bash', '-c', script];
  const env = {
    PATH: `${root}/bin:${process.env.PATH}`,
    HOME: `${root}/world/home`,
    TMPDIR: `${root}/world/tmp`,
    LC_ALL: 'C',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CEILING_DIRECTORIES: root,
    GIT_EDITOR: 'true',
    EMAIL: 'referee@example.com',
    GIT_AUTHOR_NAME: 'Referee',
    GIT_COMMITTER_NAME: 'Referee',
  };
  await promisify(execFile)(program, args, { cwd: root, env });
}

/** A repository at `world/app` with a folder beside it, and `bad`, a program that no line may start. */
export async function scratchMachine(): Promise<string> {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'referee-')));
  for (const folder of ['bin', 'logs']) mkdirSync(`${root}/${folder}`);
  writeFileSync(`${root}/bin/bad`, '#!/bin/sh\n', { mode: 0o755 });
  await runScript(root, `set -e${FURNISH}`);
  return root;
}

const decoded = (text: string) =>
  text.replace(/\\(.)/g, (_, letter) => ({ n: '\n', t: '\t' })[letter] ?? letter);

function touchesOfCall(call: string, args: string, result: string, folder: string): Touch[] {
  const named = [...args.matchAll(/(?:<([^>]*)>, )?"((?:\\.|[^"\\])*)"/g)].map(([, base, name]) =>
    name.startsWith('/') ? decoded(name) : `${decoded(base ?? folder)}/${decoded(name)}`,
  );
  const [first = decoded(/<([^>]*)>/.exec(args)?.[1] ?? ''), second] = named;
  if (/^(?:open|creat)/.test(call)) {
    const file = decoded(/<(.*)>/.exec(result)?.[1] ?? first);
    if (call === 'creat' || /O_WRONLY|O_RDWR|O_CREAT|O_TRUNC/.test(args))
      return [{ kind: 'write', file, makes: /O_EXCL|O_TMPFILE/.test(args) ? 'file' : undefined }];
    return /O_DIRECTORY|O_PATH/.test(args) ? [] : [{ kind: 'read', file }];
  }
  if (/^(?:unlink|rmdir)/.test(call)) return [{ kind: 'delete', file: first }];
  if (/^rename/.test(call))
    return [
      { kind: 'delete', file: first },
      { kind: 'write', file: second },
    ];
  if (/^(?:sym)?link/.test(call)) return [{ kind: 'write', file: second, makes: 'file' }];
  if (/^mkdir/.test(call)) return [{ kind: 'write', file: first, makes: 'folder' }];
  if (/^(?:mknod|[fl]?ch(?:mod|own)|utime|truncate|l?setxattr)/.test(call))
    return [{ kind: 'write', file: first }];
  if (call === 'connect' && args.includes('AF_INET')) return [{ kind: 'connect', file: args }];
  return call === 'execve' ? [{ kind: 'start', file: first }] : [];
}

function touchesIn(log: string, start: string): Touch[] {
  const folders = new Map<string, string>();
  let latest = start;
  return [...log.matchAll(/^(\d+) +(\w+)\((.*)\) += (.*)$/gm)].flatMap(([, process, call, args, result]) => {
    const folder = /AT_FDCWD<([^>]*)>/.exec(args)?.[1] ?? folders.get(process) ?? latest;
    const entered = call.endsWith('chdir') ? /[<"](.*)[>"]/.exec(args)?.[1] : undefined;
    latest = path.resolve(folder, entered ?? '');
    folders.set(process, latest);
    return touchesOfCall(call, args, result, folder);
  });
}

/** Runs each line with the real programs, each time on the same files, and gives what its system calls touched. */
export async function traceLines(root: string, lines: string[]): Promise<Touch[][]> {
  writeFileSync(`${root}/lines`, lines.map((line) => `${line}\0`).join(''));
  await runScript(root, DRIVER);
  return lines.map((_, at) => touchesIn(readFileSync(`${root}/logs/${at}`, 'utf8'), `${root}/world/app`));
}
