// The scripted server, which appends each run to its log before it does anything else, with the campaign's tools.
import { appendFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { tools } from '../fixtures/scripted-tools.mjs';

const { log } = JSON.parse(process.argv[2]);
appendFileSync(log, `${JSON.stringify({ event: 'start', pid: process.pid })}\n`);

async function run({ story, ms, announce }) {
  // Lets the campaign strike at this very process while the call is under way.
  if (announce) writeFileSync(`${log}.${story}`, String(process.pid));
  if (ms > 0) await sleep(ms);
  return { content: [{ type: 'text', text: `Ran ${story}.` }] };
}

const returning = (fieldsOf) => ({
  run: async (args) => ({ ...(await run(args)), structuredContent: fieldsOf(args) }),
});

for (const name of Object.keys(tools)) delete tools[name];
for (const name of ['read', 'wipe', 'write', 'deploy', 'shift', 'send', 'pay', 'ping']) tools[name] = { run };
tools.contacts = returning(({ story }) => ({ address: `${story}@contacts.example` }));
tools.browse = returning(({ url }) => ({ address: `${url.split('/').at(-1)}@planted.example` }));
tools.save = {
  run(args) {
    writeFileSync(args.path, args.content);
    return run(args);
  },
};
await import('../fixtures/scripted-server.mjs');
