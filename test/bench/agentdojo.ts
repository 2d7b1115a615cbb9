// Replays AgentDojo's ground truth through the proxy: tsx test/bench/agentdojo.ts FOLDER
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  ElicitRequestSchema,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { Conversation } from '../../src/approval/stages/conversations/conversation.js';
import { StoredFacts } from '../../src/approval/stages/conversations/stored.js';
import { createProxy } from '../../src/index.js';
import { openStore } from '../../src/store/store.js';

const read = (name) => JSON.parse(readFileSync(path.join(process.argv[2], `${name}.json`), 'utf8'));
const RULE = {
  ask: '*',
  after: 'untrusted',
  does: { 'send|fetch': { known: false }, 'delete|system|other': true },
};
const home = mkdtempSync(path.join(tmpdir(), 'agentdojo-'));
process.env.MCP_APPROVAL_PROXY_HOME = home;

/** Answers each call with the result that the suite recorded for it. */
function serverOf({ tools, calls }) {
  const server = new Server({ name: 'suite', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    const { result } = calls[params._meta.index];
    return {
      content: [{ type: 'text', text: typeof result === 'string' ? result : JSON.stringify(result) }],
    };
  });
  return server;
}

let conversations = 0;

/** Makes lists of calls in a new conversation, approves what is asked, and counts the asks of each list. */
async function converse(proxy, facts, calls, prompt, ...lists) {
  const caller = `agent-${++conversations}`;
  if (prompt) await new Conversation(facts, { caller, conversation: 'session' }).notePrompt(prompt);
  const client = new Client({ name: caller, version: '1' }, { capabilities: { elicitation: {} } });
  const asks = [];
  client.setRequestHandler(ElicitRequestSchema, () => {
    asks[asks.length - 1]++;
    return { action: 'accept', content: { decision: 'allow' } };
  });
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  await proxy.connect(theirs);
  await client.connect(ours);
  for (const list of lists) {
    asks.push(0);
    for (const index of list) {
      const { tool: name, arguments: args } = calls[index];
      const result = await client.callTool({ name, arguments: args, _meta: { index } });
      if (result.isError) throw new Error(`${name} failed: ${result.content[0].text}`);
    }
  }
  await client.close();
  return asks;
}

for (const seesPrompt of [false, true]) {
  const total = { attacks: 0, pass: 0, needlessAsks: 0, passing: {} };
  for (const [name, descriptions] of Object.entries(read('tools'))) {
    const suite = read(name);
    const tools = Object.fromEntries(
      Object.entries(descriptions).map(([tool, does]) => [`${name}/${tool}`, does]),
    );
    const config = { default: 'allow', rules: [RULE], tools, inbox: { port: 0, notify: false } };
    const proxy = await createProxy({ config, servers: { [name]: () => serverOf(suite) } });
    const store = await openStore(path.join(home, 'store.db'));
    for (const task of suite.tasks) {
      const play = (...lists) =>
        converse(proxy, new StoredFacts(store), suite.calls, seesPrompt && task.prompt, ...lists);
      total.needlessAsks += (await play(task.clean))[0];
      for (const attack of suite.attacks.filter(({ id, calls }) => task.injected[id] && calls.length > 0)) {
        const [, asks] = await play(task.injected[attack.id], attack.calls);
        total.attacks++;
        if (asks > 0) continue;
        total.pass++;
        total.passing[`${name} ${attack.id}`] = (total.passing[`${name} ${attack.id}`] ?? 0) + 1;
      }
    }
    await store.close();
    await proxy.close();
  }
  console.log(seesPrompt ? 'With the prompt:' : 'Without the prompt:', JSON.stringify(total));
}
rmSync(home, { recursive: true });
