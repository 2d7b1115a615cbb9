import { transform } from 'esbuild';
import { defineConfig } from 'vitest/config';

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
    include: ['test/**/*.test.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 3,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
});
