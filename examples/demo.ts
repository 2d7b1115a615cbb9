// A real MCP client makes three calls through the proxy, to the real filesystem server, on a scratch folder.
// Then the one that changed a file is undone.
import { execFileSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const root = path.resolve(import.meta.dirname, '..');
const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'approval-demo-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const files = path.join(scratch, 'files');
mkdirSync(files);
writeFileSync(path.join(files, 'notes.txt'), 'Buy milk\n');
writeFileSync(path.join(files, '.env'), 'COLOUR=blue\n');
const notes = () => readFileSync(path.join(files, 'notes.txt'), 'utf8').trim();
const before = notes();

const cli = [path.join(root, 'dist/cli.js'), '--config', path.join(root, 'proxy.config.json')];
const env = {
  PATH: process.env.PATH ?? '',
  FILES: files,
  MCP_APPROVAL_PROXY_HOME: path.join(scratch, 'state'),
  MCP_APPROVAL_PROXY_LOG: 'error',
};

async function askUser(): Promise<boolean> {
  if (!process.stdin.isTTY) {
    console.log('Allow? [y/n] y (answered by script, as there is no terminal)');
    return true;
  }
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question('Allow? [y/n] ').catch(() => 'n');
  terminal.close();
  return /^y(?:es)?$/i.test(answer.trim());
}

const client = new Client({ name: 'demo', version: '1.0.0' }, { capabilities: { elicitation: {} } });
client.setRequestHandler('elicitation/create', async ({ params }) => {
  console.log(params.message.replace(/^`{3,}$/gm, ''));
  return { action: 'accept', content: { decision: (await askUser()) ? 'allow' : 'deny' } };
});
await client.connect(
  new StdioClientTransport({ command: process.execPath, args: [...cli, 'run', '--hold', '900'], env }),
);

const calls = [
  ['A read, which a rule allows', 'read_text_file', { path: 'notes.txt' }],
  ['A write to .env, which a rule denies', 'write_file', { path: '.env', content: 'COLOUR=red\n' }],
  [
    'A write that no rule covers, so you are asked',
    'write_file',
    { path: 'notes.txt', content: 'Buy oat milk\n' },
  ],
] as const;
for (const [index, [title, name, args]] of calls.entries()) {
  console.log(`\n${index + 1}. ${title}`);
  const { content } = await client.callTool({ name, arguments: args }, { timeout: 1_000_000 });
  for (const block of content) if (block.type === 'text') console.log(`   → ${block.text.trim()}`);
}
await client.close();

console.log('\nThe files now');
for (const name of readdirSync(files))
  console.log(`   ${name}: ${readFileSync(path.join(files, name), 'utf8').trim()}`);

const run = (...command: string[]) =>
  execFileSync(process.execPath, [...cli, ...command], { env, stdio: 'inherit' });
if (notes() !== before) {
  console.log('\n4. Undo');
  run('undo', '--since', '1h');
  console.log(`   notes.txt: ${notes()}`);
}
console.log('\nThe audit record');
run('audit');
run('audit', 'verify');
