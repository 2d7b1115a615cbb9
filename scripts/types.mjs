// Makes dist/index.d.ts: the declarations that src/index.ts reaches, less those marked @internal, in one file.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);
const { Extractor, ExtractorConfig } = require('@microsoft/api-extractor');

const LOOSE = 'dist/types';
const ENTRY = path.resolve(LOOSE, 'src/index.d.ts');

const tsc = path.join(path.dirname(require.resolve('typescript/package.json')), 'bin/tsc');
const flags = ['--declaration', '--emitDeclarationOnly', '--noCheck', '--outDir', LOOSE];
execFileSync(process.execPath, [tsc, ...flags], { stdio: 'inherit' });

const compilerOptions = { module: 'NodeNext', lib: ['ES2023'], types: ['node'], skipLibCheck: true };
const { succeeded } = Extractor.invoke(
  ExtractorConfig.prepare({
    packageJsonFullPath: path.resolve('package.json'),
    configObject: {
      projectFolder: process.cwd(),
      mainEntryPointFilePath: ENTRY,
      compiler: { overrideTsconfig: { compilerOptions, files: [ENTRY] } },
      dtsRollup: { enabled: true, untrimmedFilePath: path.resolve('dist/index.d.ts') },
      newlineKind: 'lf',
      messages: { compilerMessageReporting: { default: { logLevel: 'error' } } },
    },
  }),
  {
    messageCallback(message) {
      message.handled = message.logLevel !== 'error';
    },
  },
);
rmSync(LOOSE, { recursive: true });
if (!succeeded) process.exitCode = 1;
