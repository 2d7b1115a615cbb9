// For a longer or another search: FUZZ_SCALE=50 FUZZ_SEED=1 npx vitest run test/faults/fuzz.test.ts
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadConfig } from '../../src/app/config/load.js';
import { UsageError } from '../../src/base/errors.js';
import { connect, ERAS, statusOf } from '../support/client.js';
import { sendsGarbage } from '../support/protocol.js';
import { Sandbox, tempFolder } from '../support/sandbox.js';
import { mutated } from './mutations.js';
import { CONFIGS, clientMessages, UPSTREAM_MESSAGES } from './samples.js';

const SCALE = Number(process.env.FUZZ_SCALE ?? 1);
const LIMIT = { timeout: 120_000 * SCALE };
const GARBLING = path.join(import.meta.dirname, 'garbling-upstream.mjs');

/** A case that hangs fails, and is shown. */
const settings = (runs: number) => ({
  seed: Number(process.env.FUZZ_SEED ?? 7391),
  numRuns: runs * SCALE,
  timeout: 30_000,
});

/** As text, so that a failing case can be read. Latin-1 keeps every byte. */
const inputs = (samples: object[]) => mutated(samples).map((bytes) => bytes.toString('latin1'));

test('a mutated config loads, or is refused with its place', LIMIT, async () => {
  const file = path.join(tempFolder(), 'c.json');
  for (const config of CONFIGS) await loadConfig(config);
  const property = fc.asyncProperty(inputs(CONFIGS), async (input) => {
    writeFileSync(file, input, 'latin1');
    await loadConfig(file).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
      expect(error.message).toMatch(/c\.json(?::\d+: | is not UTF-8)/);
    });
  });
  await fc.assert(property, settings(2000));
});

describe.each(ERAS.flatMap((era) => ERAS.map((upstreamEra) => [era, upstreamEra])))(
  'a proxy between a %s client and a %s upstream',
  (era, upstreamEra) => {
    async function start() {
      const rules = [{ deny: 'write' }, { ask: 'shell' }];
      sendsGarbage();
      const box = new Sandbox({ default: 'allow', holdSeconds: 0, rules });
      const { command, args } = box.scripted({ era: upstreamEra });
      box.configure({ mcpServers: { up: { command, args: args.with(0, GARBLING) } } });
      const answer = () => ({ action: 'cancel' });
      const client = await connect(box, { era, answer, capabilities: { elicitation: {}, roots: {} } });
      const stillServes = async () => {
        expect(statusOf(await client.call('echo'))).toBe('ran');
        expect(client.child.log).not.toContain('Unexpected:');
      };
      return { box, client, stillServes };
    }
    // The cases share one proxy, so a smaller case would be tried on one that is already broken.
    const unshrunk = { ...settings(400), endOnFailure: true };

    test('survives any bytes from the client, and runs nothing that it should not', LIMIT, async () => {
      const { box, client, stillServes } = await start();
      const property = fc.asyncProperty(inputs(clientMessages(era)), async (input) => {
        client.child.stdin.write(`${input}\n`, 'latin1');
        await stillServes();
      });
      await fc.assert(property, unshrunk);
      expect(box.runs.filter(({ tool }) => tool === 'write' || tool === 'shell')).toEqual([]);
    });

    test('survives any bytes from the upstream, and answers the call', LIMIT, async () => {
      const { client, stillServes } = await start();
      const property = fc.asyncProperty(inputs(UPSTREAM_MESSAGES), async (input) => {
        const base64 = Buffer.from(input, 'latin1').toString('base64');
        await client.begin('tools/call', {
          name: 'garble',
          arguments: { base64 },
          _meta: { progressToken: 'p' },
        }).reply;
        await stillServes();
      });
      await fc.assert(property, unshrunk);
    });
  },
);
