#!/usr/bin/env node
// Clients wait for `run` and `hook`, so those start from the code that V8 compiled in earlier runs.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';
import { BUNDLE } from '../../base/about.js';
import { Cached, KEEP_CODE_AFTER_MS } from '../config/cache.js';

type Program = { command(): void };

/** Ahead of the code: when the first was kept, and when this was. */
const HEADER_BYTES = 16;

const load = createRequire(BUNDLE);

function loadCompiled(command: string): Program {
  const cached = new Cached(`code of ${command}`);
  const found = cached.read();
  // The build writes ASCII, which is read sooner this way.
  const script = new Script(readFileSync(BUNDLE, 'latin1'), {
    filename: BUNDLE,
    cachedData: found?.subarray(HEADER_BYTES),
  });
  const now = Date.now();
  const [first, last] =
    found && !script.cachedDataRejected ? [found.readDoubleLE(0), found.readDoubleLE(8)] : [now, now];
  // Each run adds the functions that it was the first to need. Fewer and fewer do, so the pauses between saves double.
  if (Math.abs(now - last) >= last - first) {
    const keep = () => {
      process.off('exit', keep);
      const header = Buffer.from(Float64Array.of(first, now).buffer);
      cached.write(Buffer.concat([header, script.createCachedData()]));
    };
    process.on('exit', keep);
    setTimeout(keep, KEEP_CODE_AFTER_MS).unref();
  }
  const program = {};
  script.runInThisContext()(program, load, BUNDLE);
  return program as Program;
}

const [command = 'run'] = process.argv.slice(2);
// Node applies source maps only to what it has loaded itself.
const isAwaited = ['run', 'hook'].includes(command) && !process.sourceMapsEnabled;
(isAwaited ? loadCompiled(command) : (load(BUNDLE) as Program)).command();
