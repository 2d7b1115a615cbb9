// The scripted server, with a tool that writes any bytes to the proxy while its call is open.
import { tools } from '../fixtures/scripted-tools.mjs';

let last;

tools.garble = {
  run({ base64 }, { line }) {
    // Bytes that ask for input bring the same call back, a hundred times if they ask each time.
    if (base64 === last) return { content: [] };
    last = base64;
    // Only this end knows the id that makes the bytes a reply to the open call.
    const bytes = Buffer.from(base64, 'base64').toString('latin1').replaceAll('"OPEN"', JSON.parse(line).id);
    process.stdout.write(`${bytes}\n`, 'latin1');
    return { content: [] };
  },
};
await import('../fixtures/scripted-server.mjs');
