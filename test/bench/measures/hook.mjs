import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { rootCertificates } from 'node:tls';
import { CLI, ours, scratch } from '../contenders.mjs';
import { inRounds, report, timed } from '../rounds.mjs';

export async function hook(rounds) {
  const { env } = await ours();
  await compare('A hook that allows a shell line, ms', env, rounds);
  // Behind a company's proxy Node reads such a file at every start, whatever it then runs.
  const bundle = path.join(scratch, 'certificates.pem');
  writeFileSync(bundle, rootCertificates.join('\n'));
  await compare('The same with NODE_EXTRA_CA_CERTS set, ms', { ...env, NODE_EXTRA_CA_CERTS: bundle }, rounds);
}

async function compare(title, env, rounds) {
  const cwd = path.join(scratch, 'project');
  mkdirSync(path.join(cwd, '.git'), { recursive: true });
  let uses = 0;
  const allow = () => {
    const call = {
      tool_name: 'Bash',
      tool_input: { command: 'git status --short' },
      tool_use_id: `${uses++}`,
    };
    const input = JSON.stringify({ session_id: 'a', cwd, hook_event_name: 'PreToolUse', ...call });
    const output = execFileSync(process.execPath, [CLI, 'hook', 'claude-code'], {
      env,
      input,
      encoding: 'utf8',
    });
    if (!output.includes('"allow"')) throw new Error(`The hook said: ${output}`);
  };
  allow();
  const subjects = { 'node -e 0': () => execFileSync(process.execPath, ['-e', '0'], { env }), hook: allow };
  report(title, await inRounds(subjects, rounds * 3, timed), 'node -e 0');
}
