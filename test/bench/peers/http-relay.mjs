// The floor on HTTP: each body goes to the upstream as a line, and the line with its id comes back.
import { spawn } from 'node:child_process';
import { createServer } from 'node:http';
import { onLines } from '../lines.mjs';

const [port, command, ...args] = process.argv.slice(2);
const child = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
const idOf = (line) => /"id":(\d+)/.exec(line)?.[1];
const waiting = new Map();

onLines(child.stdout, (lines) => {
  for (const line of lines) {
    waiting.get(idOf(line)).setHeader('content-type', 'application/json').end(line);
    waiting.delete(idOf(line));
  }
});
createServer((request, response) => {
  let body = '';
  request.on('data', (chunk) => {
    body += chunk;
  });
  request.on('end', () => {
    if (idOf(body)) waiting.set(idOf(body), response);
    else response.writeHead(202).end();
    child.stdin.write(`${body}\n`);
  });
}).listen(Number(port), '127.0.0.1');
