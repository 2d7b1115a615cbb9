import { existsSync, readFileSync } from 'node:fs';

const PACKAGE = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/;

const manifestIn = (folder) =>
  existsSync(`${folder}/package.json`)
    ? JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'))
    : undefined;

/** The paths that a file was built from, as its source map and its bundler's comments give them. */
function originsOf(file) {
  const mapped = existsSync(`${file}.map`) ? JSON.parse(readFileSync(`${file}.map`, 'utf8')).sources : [];
  const marked = readFileSync(file, 'utf8').match(/(?<=^\/\/(?:#region)? )\S*node_modules\/\S+$/gm);
  return [...mapped, ...(marked ?? [])];
}

/** A package that its host had bundled already. Only pnpm's paths tell its version. */
function preBundled(origin, host) {
  const name = PACKAGE.exec(origin)?.[1];
  if (!name || name === host.name) return [];
  const version = /\.pnpm\/@?[^@/]+@(\d[^_/]*)/.exec(origin)?.[1];
  const folder = `node_modules/${name}`;
  const { license, author } = manifestIn(folder) ?? {};
  return { name, version, license, author, folder, host };
}

export const labelOf = ({ name, version }) => (version ? `${name} ${version}` : name);

/** Every package with code in these input files, once each. */
export function bundledPackages(files) {
  const found = [...new Set(files)].flatMap((file) => {
    const folder = PACKAGE.exec(file)?.[0];
    if (!folder) return [];
    const { name, version, license, author } = manifestIn(folder);
    const host = { name, version, license, author, folder };
    return [host, ...originsOf(file).flatMap((origin) => preBundled(origin, host))];
  });
  const byLabel = new Map(found.map((one) => [labelOf(one), one]));
  return [...byLabel.keys()].sort().map((label) => byLabel.get(label));
}
