import { transform } from 'esbuild';
import { defineConfig } from 'vitest/config';

/** What `npm run test:long` runs: the referees, the browsers, the fault campaign, and any file so named. */
const LONG = ['test/{referee,web,faults}/**/*.test.ts', 'test/**/*.long.test.ts'];

export default defineConfig({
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
    projects: [
      { extends: true, test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: LONG } },
      { extends: true, test: { name: 'long', include: LONG } },
    ],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 3,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
});
