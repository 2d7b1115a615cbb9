import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { bundledPackages } from './bundled.mjs';
import { noticesOf } from './notices.mjs';
import { sbomOf } from './sbom.mjs';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const writeJson = (file, value) => writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);
rmSync('dist', { recursive: true, force: true });

// The slowest step, so it runs beside the others.
const types = once(spawn(process.execPath, ['scripts/types.mjs'], { stdio: 'inherit' }), 'exit');

/** Dependencies that every start needs, and that load several times faster from the bundle. */
const ON_THE_START_PATH = ['pino', 'zod'];

// Bundled libraries pass zod around whole, which would bring in its messages in every language.
const englishOnly = {
  name: 'zod-english-only',
  setup: ({ onLoad }) =>
    onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

// `atomically` removes its temporary files through this package, which would also kill the process at the first signal,
// before the proxy has drained or a program that uses the library has had its say.
const leaveSignalsAlone = {
  name: 'when-exit-without-signals',
  setup: ({ onLoad }) =>
    onLoad({ filter: /when-exit[\\/]dist[\\/]node[\\/]index\.js$/ }, () => ({
      contents: 'export default (cleanUp) => process.once("exit", cleanUp);',
    })),
};

// Bundled, because clients wait for the start. What a run may not need becomes a chunk of its own.
const program = await build({
  entryPoints: {
    cli: 'src/cli/main.ts',
    index: 'src/index.ts',
    schema: 'src/config/schema.ts',
    'sql-thread': 'src/effects/sql/sql-thread.js',
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  minifySyntax: true,
  sourcemap: true,
  external: [
    ...Object.keys(manifest.dependencies).filter((name) => !ON_THE_START_PATH.includes(name)),
    'pg-native',
  ],
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  plugins: [englishOnly, leaveSignalsAlone],
  metafile: true,
});
chmodSync('dist/cli.js', 0o755);

const page = await build({
  entryPoints: ['src/web/page/main.tsx', 'src/web/page/main.css'],
  outdir: 'dist/page',
  bundle: true,
  minify: true,
  sourcemap: 'external',
  format: 'esm',
  target: 'es2022',
  metafile: true,
});
for (const file of ['index.html', 'icon.svg']) cpSync(`src/web/page/${file}`, `dist/page/${file}`);

const outputs = { ...program.metafile.outputs, ...page.metafile.outputs };
// The maps hold the text of our own sources. Those of other packages would triple the size of dist.
for (const file of Object.keys(outputs).filter((name) => name.endsWith('.map'))) {
  const map = JSON.parse(readFileSync(file, 'utf8'));
  const sourcesContent = map.sources.map((source, index) =>
    /^(?:\.\.\/)+src\//.test(source) ? map.sourcesContent[index] : null,
  );
  writeFileSync(file, JSON.stringify({ ...map, sourcesContent }));
}

const { configJsonSchema } = await import(pathToFileURL('dist/schema.js'));
writeJson('dist/config.schema.json', configJsonSchema());
for (const file of ['dist/schema.js', 'dist/schema.js.map']) rmSync(file);

const bundled = bundledPackages(Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs)));
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', noticesOf(bundled));
writeJson('dist/sbom.cdx.json', sbomOf(manifest, bundled));

const [code] = await types;
if (code !== 0) throw new Error('The types file could not be made.');
