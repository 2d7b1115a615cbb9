import { transform } from 'esbuild';
import { configDefaults, defineConfig, defineProject } from 'vitest/config';

/** What `npm run test:long` runs: the referees, the browsers, the fault campaign, real repositories, and any file so named. */
const LONG = ['test/{referee,web,faults,undo,looks}/**/*.test.ts', 'test/**/*.long.test.ts'];

/** A time limit only ends a hang. A busy machine can take five times as long as an idle one. */
const project = (name: string, limitMs: number, files: { include: string[]; exclude?: string[] }) =>
  defineProject({
    plugins: [
      {
        // Vite's own transform leaves standard decorators in, and Node cannot run them.
        name: 'standard-decorators',
        enforce: 'pre',
        transform: (code, file) =>
          file.endsWith('.ts') && /^\s*@tool\(/m.test(code)
            ? transform(code, { loader: 'ts', target: 'es2022', sourcemap: true })
            : undefined,
      },
    ],
    test: {
      name,
      ...files,
      testTimeout: limitMs,
      hookTimeout: limitMs,
      expect: { poll: { timeout: 20_000, interval: 25 } },
    },
  });

export default defineConfig({
  test: {
    maxWorkers: 3,
    globalSetup: 'test/support/daemons.mjs',
    projects: [
      project('quick', 60_000, {
        include: ['test/**/*.test.ts'],
        exclude: [...configDefaults.exclude, ...LONG],
      }),
      project('long', 180_000, { include: LONG }),
    ],
  },
});
