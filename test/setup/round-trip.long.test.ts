import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import JSON5 from 'json5';
// Pinned at a version that reads TOML 1.0 only.
import { parse as parseToml } from 'smol-toml';
import { afterEach, expect, test, vi } from 'vitest';
import { backUp } from '../../src/app/setup/backups.js';
import { planUnwrap, planWrap } from '../../src/app/setup/plan.js';
import { CLIENTS } from '../../src/clients/files/clients.js';
import { tempFolder } from '../support/sandbox.js';
import { launchOf } from './clients.js';
import { FORMATS, filesOf } from './generated.js';

const RUNS = Number(process.env.RUNS ?? 60);

/** The strictest reader that can read the file as the user had it. None of them is the product's. */
function readerOf(client, original) {
  const bare = (text) => text.replace(/^\uFEFF/, '');
  if (client === 'codex') return (text) => parseToml(bare(text));
  const strictly = (text) => JSON.parse(bare(text));
  try {
    strictly(original);
    return strictly;
  } catch {
    return JSON5.parse;
  }
}

const isEmpty = (value) => typeof value === 'object' && Object.keys(value).length === 0;
const gistOf = (meaning) =>
  JSON.parse(JSON.stringify(meaning, (_, value) => (isEmpty(value) ? undefined : value)));
const commentsIn = (text) => (text.match(/(?:\/\/|#) (?:a, "note"|about|so|next)|\/\* , \*\//g) ?? []).sort();

function expectWrapped(client, entry, plain) {
  const [now, was] = [entry, plain].map(launchOf);
  const url = plain.url ?? plain.httpUrl ?? plain.serverUrl;
  const flag = (name) => now.args[now.args.indexOf(name) + 1];
  expect([now.command, now.args[1]]).toEqual([process.execPath, 'run']);
  expect(now.env ?? {}).toMatchObject(was.env ?? {});
  expect(Object.keys(entry).filter((key) => /url|headers|oauth/i.test(key))).toEqual([]);
  expect(client === 'opencode' ? ['local'] : [undefined, 'stdio', 'local']).toContain(entry.type);
  const limit = plain.tool_timeout_sec ?? (client === 'zed' ? plain.timeout : plain.timeout / 1000);
  expect(Number(flag('--hold'))).toBeLessThan(limit || 601);
  if (!url) return expect(now.args.slice(-2 - was.args.length)).toEqual(['--', was.command, ...was.args]);
  expect(flag('--url')).toBe(url);
  for (const [header, value] of Object.entries(plain.headers ?? plain.http_headers ?? {}))
    expect(now.env[now.args.find((word) => word.startsWith(`${header}=`)).split('=')[1]]).toBe(value);
}

test('the reader of TOML refuses what only 1.1 allows', () => {
  for (const text of ['a = { b = 1, }', 'a = {\nb = 1 }']) expect(() => parseToml(text)).toThrow();
});

afterEach(() => vi.unstubAllEnvs());

test.each(CLIENTS)('any file of $name is wrapped validly, and comes back byte for byte', (client) => {
  const folder = tempFolder();
  const [file, state] = ['servers', 'state'].map((name) => path.join(folder, name));
  vi.stubEnv('MCP_APPROVAL_PROXY_HOME', state);
  const [key] = FORMATS[client.name];
  const unwrapped = (text) => {
    writeFileSync(file, text);
    return planUnwrap(client, { file })[0].after;
  };
  const retouched = (text) =>
    client.format !== 'toml' ? text.replace('dark', 'light') : text.replace(/^\uFEFF?/, '$&model = "new"\n');

  fc.assert(
    fc.property(
      filesOf(client.name),
      fc.option(fc.constant(state), { nil: undefined, freq: 2 }),
      (original, home) => {
        const read = readerOf(client.name, original);
        writeFileSync(file, original);
        const launcher = {
          node: process.execPath,
          script: '/opt/proxy/cli.js',
          config: 'C:\\Users\\é\\c.json',
          home,
        };
        const [plan] = planWrap(client, launcher, { file });
        const { [key]: before, ...rest } = read(original);
        const { [key]: after, ...restAfter } = read(plan.after);
        expect([restAfter, Object.keys(after).sort()]).toEqual([rest, Object.keys(before).sort()]);
        for (const [name, entry] of Object.entries(after)) expectWrapped(client.name, entry, before[name]);
        expect(commentsIn(plan.after)).toEqual(commentsIn(original));
        if (original.includes('\r\n')) expect(plan.after).not.toMatch(/[^\r]\n/);

        rmSync(state, { recursive: true, force: true });
        const withNoBackup = unwrapped(plan.after);
        expect([gistOf(read(withNoBackup)), commentsIn(withNoBackup)]).toEqual([
          gistOf(read(original)),
          commentsIn(original),
        ]);
        backUp(plan, original);
        expect(unwrapped(plan.after)).toBe(original);
        expect(unwrapped(retouched(plan.after))).toBe(retouched(original));
      },
    ),
    { numRuns: RUNS, endOnFailure: true },
  );
});
