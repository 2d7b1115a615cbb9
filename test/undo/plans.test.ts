import { once } from 'node:events';
import { existsSync, watch } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { CLI } from '../support/sandbox.js';
import { onTerminal, quoted } from '../support/terminal.js';
import { inline, Project, writes } from './project.js';

describe.skipIf(process.platform !== 'linux')("undo's plan", () => {
  test('a file that was edited by hand stops the undo, and the rest or the later call can go', async () => {
    const repo = new Project();
    await repo.agent(
      inline('for (const name of ["src/a.txt", "src/b.js", "notes.txt"]) fs.writeFileSync(name, "1")'),
    );
    await repo.agentWrites('notes.txt', '2');
    repo.put('src/b.js', 'mine');
    const [later, first] = await repo.json('undo');
    const refused = await repo.cli('undo', first.id);
    expect(refused.stderr).toMatch(
      new RegExp(`b.js: Changed since.*Nothing was undone.*--rest.*undo ${later.id}`, 's'),
    );
    expect([refused.code, repo.text('src/a.txt')]).toEqual([1, '1']);
    expect(await repo.cli('undo', first.id, '--rest')).toMatchObject({ code: 0 });
    expect(await repo.undoAll('--rest')).toMatchObject({ code: 0 });
    expect(['src/a.txt', 'src/b.js', 'notes.txt'].map((name) => repo.text(name))).toEqual([
      'hello\n',
      'mine',
      'untracked\n',
    ]);
  });

  test('files can be left out, and a move is shown as a move', async () => {
    const repo = new Project();
    await repo.agent(inline('fs.renameSync("src", "lib"); fs.writeFileSync("notes.txt", "new")'));
    const { stdout } = await repo.undoAll('--except', repo.path('project/notes.txt'));
    expect(stdout).toMatch(/^Move \S+lib back to \S+src \(2 files\)\nUndid 1 call/);
    expect([repo.text('notes.txt'), repo.text('src/a.txt'), existsSync(repo.path('project/lib'))]).toEqual([
      'new',
      'hello\n',
      false,
    ]);
  });

  test.skipIf(lacks('script'))(
    'on a terminal it is shown first, and only what stays ticked goes back',
    async () => {
      const repo = new Project();
      await repo.agent(inline('fs.writeFileSync("notes.txt", "1"); fs.writeFileSync("src/a.txt", "1")'));
      const terminal = onTerminal(quoted([process.execPath, CLI, 'undo', '--since', '1h']), {
        env: repo.env,
      });
      await terminal.shows('src/a.txt');
      expect(repo.text('src/a.txt')).toBe('1');
      terminal.type(' \r');
      await terminal.shows('Undid 1 call');
      expect([repo.text('notes.txt'), repo.text('src/a.txt')]).toEqual(['1', 'hello\n']);
    },
  );

  test('it stays in one project', async () => {
    const repo = new Project();
    repo.write('other/x', 'old');
    repo.sh('cd ../other && git init -q && git add -A && git commit -qm one');
    await repo.agent(`cd ../other && ${writes('x', 'new')}`);
    await repo.agentWrites('src/a.txt', 'new');
    expect(await repo.undoAll()).toMatchObject({ code: 1, stderr: expect.stringContaining('2 projects') });
    const { stderr } = await repo.cli('undo', (await repo.json('undo'))[0].id, '--conversation');
    expect(stderr).toMatch(/other\/x: It is in another project/);
    expect([repo.text('src/a.txt'), repo.read('other/x')]).toEqual(['hello\n', 'new']);
    await repo.undoAll('--project', repo.path('other'));
    expect(repo.read('other/x')).toBe('old');
  });

  test('one that is killed while it moves 120 files back loses none, and can be finished and taken back', async () => {
    const repo = new Project();
    for (let n = 0; n < 120; n++) repo.put(`assets/${n}`, `file ${n}`);
    const before = repo.tree();
    await repo.agent('mv assets public');
    const after = repo.tree();
    const watcher = watch(repo.project);
    const child = repo.spawn(['undo', '--since', '1h']);
    await once(watcher, 'change');
    child.kill('SIGKILL');
    watcher.close();
    await child.exited;
    expect(repo.tree()).toMatchObject(after);
    expect((await repo.cli('undo')).stdout).toContain('cut short');
    expect(await repo.undoAll()).toMatchObject({ code: 0, stderr: expect.stringContaining('finish it') });
    expect(repo.tree()).toEqual(before);
    await repo.cli('undo', (await repo.json('undo'))[0].id);
    expect(repo.tree()).toEqual(after);
  });

  test('the order of calls does not depend on the clock', async () => {
    const repo = new Project();
    await repo.agentWrites('src/a.txt', '1');
    const setBack = repo.write('clock.cjs', 'const { now } = Date; Date.now = () => now() - 7200_000;');
    repo.env.NODE_OPTIONS = `--require ${setBack}`;
    await repo.agent(inline('fs.writeFileSync("src/a.txt", "2"); fs.writeFileSync("new", "")'));
    repo.env.NODE_OPTIONS = '';
    expect(await repo.undoAll()).toMatchObject({ code: 0 });
    expect([repo.text('src/a.txt'), repo.text('new')]).toEqual(['hello\n', undefined]);
  });

  test('calls that overlap on a file are undone together, unless one of them named it', async () => {
    const repo = new Project();
    const [one, other] = [
      await repo.begin(writes('src/a.txt', '1')),
      await repo.begin(inline('fs.appendFileSync("src/a.txt", "2")')),
    ];
    await one.run();
    await repo.agentWrites('notes.txt', 'named');
    await other.run();
    await one.end();
    await other.end();
    const listed = await repo.json('undo');
    expect(listed.map(({ files }) => files.map((file) => file.slice(repo.project.length)))).toEqual([
      ['/notes.txt'],
      ['/src/a.txt'],
      ['/src/a.txt'],
    ]);
    expect((await repo.cli('undo', listed[1].id)).stderr).toContain('undone together');
    expect([repo.text('src/a.txt'), repo.text('notes.txt')]).toEqual(['hello\n', 'named']);
    expect((await repo.cli('undo', listed[2].id)).stderr).toContain('undone already');
  });

  test.each([
    ['a write', (repo) => repo.agentWrites('new.txt', 'theirs')],
    ['a line that runs code too', (repo) => repo.agent(`echo theirs > new.txt; ${inline('')}`)],
  ])(
    "%s is undone alone in the file that it names, though a watched call saw it and the user's edit",
    async (_, write) => {
      const repo = new Project();
      const watched = await repo.begin(inline(''));
      repo.put('new.txt', 'mine');
      await write(repo);
      await watched.end();
      const [{ id }] = await repo.json('undo');
      expect(await repo.cli('undo', id)).toMatchObject({ code: 0 });
      expect(repo.text('new.txt')).toBe('mine');
    },
  );

  test('every changed line shows, code is not masked for its names, and secrets are', async () => {
    const repo = new Project();
    const key = `-----BEGIN PRIVATE KEY-----\n${'QUJD'.repeat(16)}\n${'REVG'.repeat(16)}\n-----END PRIVATE KEY-----\n`;
    repo.put('src/b.js', 'use({\n  token: isAdmin ? a : b,\n  password: "hunter2hunter2",\n});\n');
    repo.put('notes.txt', `password=first4word\n${key}`);
    await repo.agent(
      inline(
        'for (const name of ["src/b.js", "notes.txt"]) fs.writeFileSync(name, String(fs.readFileSync(name)).replace(/isAdmin . a : b/, "a").replace(/first|hunter/, "other").replace("REVG", "R0hJ"))',
      ),
    );
    const { stdout } = await repo.undoAll('--dry-run');
    expect(stdout).toContain('-  token: a,\n-  password: "[masked]",\n+  token: isAdmin ? a : b,');
    expect(stdout).toContain('-password=[masked]\n+password=[masked]');
    expect(stdout).not.toMatch(/hunter2|4word|QUJD|REVG/);
  });
});

describe.skipIf(process.platform !== 'linux')('a call whose end is in doubt', () => {
  const AT_PROMPT = { permission_mode: 'default' };
  function attended() {
    const repo = new Project({ default: 'ask' });
    Object.assign(repo.env, { CLAUDE_CODE_SESSION_ATTENDED: '1', CLAUDE_CODE_ENTRYPOINT: 'cli' });
    return repo;
  }

  test("has no entry if it was refused at the client's prompt", async () => {
    const repo = attended();
    await repo.begin(`git push; ${writes('src/a.txt', 'x')}`, {}, AT_PROMPT);
    repo.put('src/a.txt', 'mine');
    expect(await repo.json('undo')).toEqual([]);
    await repo.prompt('No, do something else');
    expect(await repo.json('summary')).toMatchObject({ files: [], sent: [], refused: [{ tool: 'Bash' }] });
  });

  test('does not claim what was saved while that prompt was open, and says that its copy is older than the answer', async () => {
    const repo = attended();
    const { run, end } = await repo.begin(writes('src/a.txt', 'x'), {}, AT_PROMPT);
    repo.put('notes.txt', 'mine');
    // The time at the prompt is what tells the two changes apart.
    await setTimeout(3000);
    const started = performance.now();
    await run();
    await end({ duration_ms: performance.now() - started });
    expect((await repo.undoAll('--rest')).stderr).toMatch(/notes.txt: It may hold.*older than your answer/s);
    expect(repo.text('notes.txt')).toBe('mine');
  });

  test('is kept while it works in the background, and claims nothing after its end', async () => {
    const repo = new Project();
    const line = inline('fs.rmSync("notes.txt"); fs.writeFileSync("src/a.txt", process.pid + "")');
    const { run, end, useId } = await repo.begin(line, { run_in_background: true });
    await end();
    await repo.prompt('Go on');
    await run();
    await repo.prompt(`<task-notification><tool-use-id>${useId}</tool-use-id></task-notification>`);
    repo.put('src/b.js', 'mine');
    expect(await repo.undoAll()).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
    expect(await repo.undoAll('--force')).toMatchObject({ code: 0 });
    expect(['notes.txt', 'src/a.txt', 'src/b.js'].map((name) => repo.text(name))).toEqual([
      'untracked\n',
      'hello\n',
      'mine',
    ]);
  });

  test('keeps the text that it wrote just after a watched call began', async () => {
    const repo = new Project();
    const input = { file_path: repo.path('project/notes.txt'), content: 'written' };
    await repo.hook('claude-code', repo.event('Write', input));
    const watched = await repo.begin(writes('src/a.txt', 'x'));
    repo.put('notes.txt', input.content);
    await watched.run();
    await watched.end();
    const write = (await repo.json('undo')).find(({ tool }) => tool === 'Write');
    expect(write).toMatchObject({ files: [input.file_path], ended: false });
    expect(await repo.cli('undo', write.id)).toMatchObject({ code: 0 });
    expect([repo.text('notes.txt'), repo.text('src/a.txt')]).toEqual(['untracked\n', 'x']);
    expect(await repo.undoAll()).toMatchObject({ code: 0 });
    expect([repo.text('notes.txt'), repo.text('src/a.txt')]).toEqual(['untracked\n', 'hello\n']);
  });

  test('claims nothing once its user has moved on, and is still noted if it does return', async () => {
    const repo = new Project();
    const { run, end } = await repo.begin(writes('src/a.txt', 'x'));
    await repo.prompt('Next');
    repo.put('notes.txt', 'mine');
    expect(await repo.json('undo')).toEqual([]);
    repo.put('notes.txt', 'untracked\n');
    await run();
    await end();
    expect(await repo.json('undo')).toMatchObject([{ files: [repo.path('project/src/a.txt')], ended: true }]);
  });
});
