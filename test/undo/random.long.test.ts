import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Random } from '../faults/random.mjs';
import { until } from '../support/sandbox.js';
import { agentIn, treeOf, withServers } from './setup.js';

const STEPS = 120;
const KILL_EVERY = 30;

function drawFrom(random, box) {
  const all = readdirSync(box.path('files'), { recursive: true }).sort();
  const isFolder = (name) => statSync(box.path('files', name), { throwIfNoEntry: false })?.isDirectory();
  const old = () => random.pick(all) ?? 'gone';
  const file = () => random.pick(all.filter((name) => !isFolder(name))) ?? 'gone';
  const fresh = () => `${random.pick(['.', ...all.filter(isFolder)])}/n${random.below(1000)}`;
  const any = () => random.pick([old, fresh])();
  const text = `e${random.below(1e6)}`;
  const at = (name) => box.path('files', name);
  const lines = [
    `echo ${text} >> ${any()}`,
    `sed -i s/e/${text}/ ${file()}`,
    `rm -rf ${random.pick([old, file])()}`,
    `mv ${old()} ${any()}`,
    `cp -r ${old()} ${any()}`,
    `mkdir -p ${fresh()}/deep/er`,
    `chmod ${random.pick([700, 755, 744])} ${old()}`,
    `ln -sf ${at(file())} ${fresh()}`,
  ];
  const tools = [
    ['fs__write_file', { path: at(random.pick([file, fresh])()), content: text }],
    ['fs__edit_file', { path: at(file()), edits: [{ oldText: 'e', newText: text }] }],
    ['fs__move_file', { source: at(old()), destination: at(fresh()) }],
    ['fs__create_directory', { path: at(fresh()) }],
  ];
  return { line: random.pick(lines), tool: random.pick(tools) };
}

test.skipIf(process.platform !== 'linux').each((process.env.SEEDS ?? 'b').split(','))(
  'random changes with seed %s, and kills among them, are undone byte for byte',
  async (seed) => {
    const random = new Random(seed);
    const box = withServers();
    for (let n = 0; n < 12; n++) box.write(`files/d${n % 3}/${n % 2 ? 'sub/' : ''}f${n}`, `line ${n}\r\n`);
    box.write('files/binary', randomBytes(5000));
    symlinkSync('d0/f0', box.path('files/link'));
    const tree = () => treeOf(box.path('files'));
    const before = tree();

    let { client } = await agentIn(box);
    for (let step = 1; step <= STEPS; step++) {
      const { line, tool } = drawFrom(random, box);
      if (step % KILL_EVERY > 0) {
        await client.call(...(random.oneIn(3) ? tool : ['sh__run', { command: line }]));
        continue;
      }
      client.call('sh__run', { command: `${line}; echo reached > mark${step}; sleep 2` });
      await until(() => existsSync(box.path(`files/mark${step}`)));
      client.child.kill('SIGKILL');
      ({ client } = await agentIn(box));
    }

    const after = tree();
    const listed = await box.json('undo');
    expect(listed.length).toBeGreaterThan(STEPS / 2);
    expect(listed.filter(({ ended }) => !ended).length).toBeGreaterThan(0);
    expect(await box.cli('undo', '--since', '1h')).toMatchObject({ code: 1 });
    expect(tree()).toEqual(after);
    expect(await box.cli('undo', '--since', '1h', '--force')).toMatchObject({ code: 0 });
    expect(tree()).toEqual(before);

    await box.cli('undo', (await box.json('undo'))[0].id);
    expect(tree()).toEqual(after);
  },
);
