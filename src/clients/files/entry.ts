import { asList, asString, type JsonObject } from '../../base/json/values.js';

/** A wrapped entry's command line, taken apart. */
export interface Wrapped {
  node: string;
  script: string;
  flags: [string, string][];
  command: string[];
}

export const flagOf = ({ flags }: Wrapped, name: string) => flags.find(([flag]) => flag === name)?.[1];

export function isDisabled(entry: JsonObject): boolean {
  return entry.disabled === true || entry.enabled === false;
}

export function readWrapped(entry: JsonObject): Wrapped | undefined {
  const [script, run, ...rest] = asList(entry.args).map(String);
  const node = asString(entry.command);
  if (
    !node ||
    !script?.endsWith('cli.js') ||
    run !== 'run' ||
    !rest.includes('--caller') ||
    !rest.includes('--name')
  )
    return undefined;
  const dashes = rest.findIndex((word, index) => word === '--' && index % 2 === 0);
  const end = dashes < 0 ? rest.length : dashes;
  const flags = rest
    .slice(0, end)
    .flatMap((flag, index): [string, string][] => (index % 2 === 0 ? [[flag, rest[index + 1] ?? '']] : []));
  return { node, script, flags, command: asList(entry.args).slice(end + 3) as string[] };
}

/** An entry that the user pointed at the proxy by hand. */
export function runsProxy(entry: JsonObject): boolean {
  return [entry.command, ...asList(entry.args).slice(0, 2)].some((word) =>
    /mcp-approval-proxy(?:\.cmd|[\\/]dist[\\/]cli\.js)?$/.test(String(word)),
  );
}
