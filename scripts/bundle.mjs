// Clients wait for the start, so the program is one script: V8 can keep the compiled code of a script, and a module in it
// costs nothing until it is imported. Large libraries that few runs need are scripts of their own.
import { isBuiltin } from 'node:module';
import { build } from 'esbuild';

/** By file, the packages in it. Those that share code share a file. */
const LIBRARIES = {
  model: ['ai', '@ai-sdk/anthropic', '@ai-sdk/openai-compatible'],
  oauth: ['@modelcontextprotocol/client'],
  validator: ['@modelcontextprotocol/server/validators/cf-worker'],
  slack: ['@slack/socket-mode', '@slack/web-api'],
  prompts: ['@clack/prompts'],
  toml: ['toml-eslint-parser'],
  metrics: ['prom-client'],
  ...Object.fromEntries(
    ['diff', 'jose', 'pg', 're2js', 'smol-toml', 'undici', 'uqr'].map((name) => [name, [name]]),
  ),
};

/** Leads an import of a library to its file, from any file but that one. */
const librariesApart = (own) => ({
  name: 'libraries-apart',
  setup({ onResolve, onLoad, resolve }) {
    const fileOf = (name) => Object.keys(LIBRARIES).find((file) => LIBRARIES[file].includes(name));
    onResolve({ filter: /./, namespace: 'library' }, ({ path }) => ({ path, external: true }));
    // Taken as an import, a library comes in the form from which unused code can be dropped.
    onResolve({ filter: /^[^.]/ }, ({ path, importer, resolveDir }) =>
      own && importer === '<stdin>' ? resolve(path, { kind: 'import-statement', resolveDir }) : undefined,
    );
    onResolve({ filter: /^[^.]/ }, ({ path }) =>
      fileOf(path) && fileOf(path) !== own ? { path, namespace: 'library' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'library' }, ({ path }) => ({
      contents: `module.exports = require("./library-${fileOf(path)}.cjs")["${path}"]();`,
    }));
  },
});

/** Each module that imports one of Node's would otherwise make its own copy of that one's exports. */
const builtInsOnce = {
  name: 'built-ins-once',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/, namespace: 'file' }, ({ path, kind }) =>
      kind === 'import-statement' && isBuiltin(path) ? { path, namespace: 'built-in' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'built-in' }, async ({ path }) => {
      const names = Object.keys(await import(path)).filter(
        (name) => /^\w+$/.test(name) && name !== 'default',
      );
      const named = names.map((name) => `export const ${name} = /* @__PURE__ */ (() => all.${name})();`);
      return { contents: [`const all = require("${path}"); export default all;`, ...named].join('\n') };
    });
  },
};

/** A script whose exports load these modules when they are called. */
const entryFor = (modules) => ({
  resolveDir: '.',
  contents: Object.entries(modules)
    .map(([name, module]) => `exports["${name}"] = () => require("${module}");`)
    .join('\n'),
});

/** Node runs the body at once. To the command, which compiles the file itself, its value is a function that does so. */
const AS_A_FUNCTION =
  '((body)=>typeof exports==="object"?body(exports,require,__filename):body)(function(exports,require,__filename){';

/** What `import.meta.url` would be. */
const OWN_URL = {
  define: { 'import.meta.url': '__url' },
  code: '"use strict";var __url=require("node:url").pathToFileURL(__filename).href;',
};

/** Resolves to esbuild's account of the files that were written. */
export async function bundleProgram({ dependencies }) {
  const common = {
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    minifySyntax: true,
    sourcemap: true,
    metafile: true,
    external: [...Object.keys(dependencies), 'pg-native'],
  };
  const script = (file, modules, own) =>
    build({
      ...common,
      stdin: entryFor(modules),
      outfile: `dist/${file}.cjs`,
      supported: { 'dynamic-import': false },
      define: OWN_URL.define,
      banner: { js: AS_A_FUNCTION + OWN_URL.code },
      footer: { js: '})' },
      plugins: [librariesApart(own), ...(own ? [] : [builtInsOnce])],
    });
  const entry = (file, source, more) =>
    build({ ...common, entryPoints: [source], outfile: `dist/${file}`, ...more });

  const builds = await Promise.all([
    script('program', {
      command: './src/app/cli/main.ts',
      library: './src/index.ts',
      schema: './src/app/config/schema.ts',
    }),
    ...Object.entries(LIBRARIES).map(([file, names]) =>
      script(`library-${file}`, Object.fromEntries(names.map((name) => [name, name])), file),
    ),
    entry('sql-thread.mjs', 'src/effects/sql/sql-thread.mjs', { format: 'esm' }),
    entry('cli.js', 'src/app/cli/launch.ts', { define: OWN_URL.define, banner: { js: OWN_URL.code } }),
  ]);
  return Object.assign({}, ...builds.map(({ metafile }) => metafile.outputs));
}
