import { homedir } from 'node:os';
import { evaluate } from '../../src/policy/evaluate.js';
import { Policy } from '../../src/policy/policy.js';
import { PRESETS } from '../../src/policy/presets/index.js';

/** A folder that does not exist, for tests that need no files. */
export const PROJECT = '/srv/app';

export const shellCall = (command, { project = PROJECT, shell = 'bash' } = {}) => ({
  tool: { server: 'commands', name: 'run_command', inputSchema: {} },
  arguments: { command },
  site: { local: true, shell, project, cwd: project },
});

/**
 * A call's effects in short, sorted and each once: `read a`, `write .`, `delete /etc/a`, `read src/**` for one that
 * reaches into a folder, `send origin`, `discard`, `other make docs` with the words that may be remembered, and `?`
 * for what cannot be judged, as in `read ?`.
 */
export async function effectsOfCall(call, descriptions = {}) {
  const { project } = call.site;
  const effects = await new Policy([], undefined, descriptions).effectsOf(call);
  const texts = effects.map(({ kind, target, reach, doubt, command, prefix }) => {
    if (doubt) return kind === 'other' ? '?' : `${kind} ?`;
    if (kind === 'other') return ['other', ...(command?.slice(0, prefix ?? 0) ?? [])].join(' ');
    const short =
      target === project ? '.' : target?.replace(`${project}/`, '').replace(`${homedir()}/`, '~/');
    return short === undefined ? kind : `${kind} ${short}${reach ? '/**' : ''}`;
  });
  return [...new Set(texts)].sort();
}

export const effectsOfLine = (line, options = undefined) => effectsOfCall(shellCall(line, options));

const policies = new Map();

/** The verdict under the `coding` preset and these further rules. */
export async function codingVerdict(call, rules = []) {
  const key = JSON.stringify(rules);
  if (!policies.has(key)) policies.set(key, Policy.from([...PRESETS.coding(), ...rules], undefined, '/'));
  return (await evaluate(policies.get(key), call, [])).action;
}
