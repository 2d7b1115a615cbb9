// Runs a client beside a scripted model, in a new network namespace: model.mjs SCRIPT LOG COMMAND…
// The script lists calls as { tool, args }, where `tool` is a pattern for the name that the client offers.
// Its `subagent` is { task, calls }: the calls of the conversation that was given that task.
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { streamOf, WIRES } from './wires.mjs';

const [script, log, command, ...args] = process.argv.slice(2);
const { port, calls, subagent } = JSON.parse(readFileSync(script, 'utf8'));

function answerTo(wire, body) {
  const tools = wire.tools(body);
  // Clients also ask for titles and summaries.
  if (tools.length === 0) return { text: 'A title' };
  const results = wire.results(body);
  const isSubagent = subagent && JSON.stringify(wire.prompts(body)).includes(subagent.task);
  const heard = { tools, results, said: JSON.stringify(body) };
  writeFileSync(isSubagent ? `${log}.subagent` : log, JSON.stringify(heard));
  const next = (isSubagent ? subagent.calls : calls)[results.length];
  if (!next) return { text: 'Done.' };
  const tool = tools.find(({ namespace, name }) =>
    new RegExp(next.tool).test([namespace, name].filter(Boolean).join('_')),
  );
  return tool ? { call: { ...tool, args: next.args } } : { text: `No tool matches ${next.tool}.` };
}

const server = createServer(async (request, response) => {
  const wire = WIRES.find(({ path }) => path.test(request.url.split('?')[0]));
  if (!wire || request.method !== 'POST') return response.writeHead(404).end('{}');
  const answer = answerTo(wire, JSON.parse(await text(request)));
  response
    .writeHead(200, { 'content-type': 'text/event-stream' })
    .end(streamOf(wire.events(answer, randomUUID().replaceAll('-', ''))));
});
execFileSync('ip', ['link', 'set', 'lo', 'up']);
await once(server.listen(port, '127.0.0.1'), 'listening');
const stdin = process.stdin.isTTY ? 'inherit' : 'ignore';
const client = spawn(command, args, { stdio: [stdin, 'inherit', 'inherit'] });
process.on('SIGTERM', () => client.kill());
const [code] = await once(client, 'exit');
process.exit(code ?? 1);
