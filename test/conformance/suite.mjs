import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { launch, outcomeOf } from '../support/processes.mjs';

const NAME = '@modelcontextprotocol/conformance';
const HERE = fileURLToPath(new URL('.', import.meta.url));
const SUITE = path.join(HERE, 'node_modules', NAME);
const RESULT_FOLDER = /^server-(.+)-\d{4}-\d\d-\d\dT[\d-]+Z$/;

const readJson = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined);

export async function installSuite() {
  const pinned = readJson(path.join(HERE, 'package.json')).devDependencies[NAME];
  if (readJson(path.join(SUITE, 'package.json'))?.version === pinned) return;
  console.log(`Installing ${NAME}@${pinned}`);
  const npm = launch('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], {
    cwd: HERE,
    shell: process.platform === 'win32',
  });
  if ((await outcomeOf(npm)).code !== 0) throw new Error(`The suite could not be installed.\n${npm.log}`);
}

export async function scoredScenarios(revision) {
  // It is not there until the suite has been installed.
  const { parse } = await import('yaml');
  return parse(readFileSync(path.join(SUITE, 'requirements', `${revision}.yaml`), 'utf8')).server;
}

/** `results` holds each scenario's checks, by its name. */
export async function runSuite(url, revision, folder) {
  mkdirSync(folder);
  const args = ['server', '--url', url, '--requirements', revision, '--output-dir', folder];
  const suite = launch(process.execPath, [path.join(SUITE, 'dist', 'index.js'), ...args], { cwd: folder });
  const { code } = await outcomeOf(suite);
  const results = readdirSync(folder).map((entry) => [
    RESULT_FOLDER.exec(entry)?.[1] ?? entry,
    readJson(path.join(folder, entry, 'checks.json')) ?? [],
  ]);
  return { code, errors: suite.log, results: new Map(results) };
}
