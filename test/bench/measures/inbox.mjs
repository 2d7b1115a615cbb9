import { execFile } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { CLI, echo, ours, rules } from '../contenders.mjs';
import { inRounds, report, timed, withDrivers } from '../rounds.mjs';
import { compareCalls } from './calls.mjs';
import { handshakeMs } from './footprint.mjs';

/** Calls the inbox's API as its page does. */
export async function signIn({ home, inboxPort }) {
  const url = `http://127.0.0.1:${inboxPort}/api`;
  const { challenge, port } = await (await fetch(`${url}/hello`)).json();
  const key = readFileSync(path.join(home, 'inbox.key'), 'utf8');
  const token = createHmac('sha256', key).update(`page:${port}:${challenge}`).digest('hex');
  return async (route, body) => {
    const response = await fetch(`${url}/${route}`, {
      method: body ? 'POST' : 'GET',
      body: JSON.stringify(body),
      headers: { authorization: `Bearer ${token}` },
    });
    if (!response.ok) throw new Error(`${route} answered ${response.status}`);
    return response.json();
  };
}

export async function approval(rounds) {
  const contender = await ours({}, echo({ tools: 2 }));
  const measure = async ({ holder }) => {
    const api = await signIn(contender);
    const samples = [];
    while (samples.length < rounds * 10) {
      const call = holder.callRaw({ message: 'approved' }, 'tool_1');
      let request;
      while (!request) [request] = (await api('state')).requests;
      const ms = await timed(async () => {
        await Promise.all([api(`requests/${request.id}/answer`, { allow: true, revision: 1 }), call]);
      });
      if ((await call).isError) throw new Error('The approved call did not run.');
      samples.push(ms);
    }
    report('An answer sent to one process, to the result from another, ms', { approval: samples });
  };
  await withDrivers({ inbox: contender, holder: contender }, measure, 1);
}

async function ofSize(servers, ruleCount) {
  const entry = { command: process.execPath, args: echo({ tools: 20 }) };
  const mcpServers = Object.fromEntries(Array.from({ length: servers }, (_, index) => [`up${index}`, entry]));
  const config = { mcpServers, rules: rules(ruleCount), holdSeconds: 0, expireSeconds: 3600 };
  return { ...(await ours(config)), tool: 'up0__echo' };
}

export async function scale(rounds) {
  const contenders = { usual: await ofSize(5, 100), 'ten times': await ofSize(50, 1000) };
  const sizes = { usual: 1, 'ten times': 10 };
  await withDrivers(contenders, async (drivers) => {
    const apis = {};
    for (const [name, driver] of Object.entries(drivers)) {
      await driver.callsPerSecond(sizes[name] * 50_000);
      for (let index = 0; index < sizes[name] * 100; index++)
        await driver.callRaw({ message: `Request ${index}` }, 'up0__tool_1');
      apis[name] = await signIn(contenders[name]);
      const { tools } = await driver.request('tools/list');
      const { requests } = await apis[name]('state');
      console.log(`\n${name}: ${tools.length - 1} tools, ${requests.length} open requests`);
    }
    await compareCalls('Size', drivers, rounds, 'usual');
    const compare = async (title, subjects, work) =>
      report(
        `Size: ${title}, ms`,
        await inRounds(subjects, rounds, (subject) => timed(() => work(subject))),
        'usual',
      );
    await compare('tools/list', drivers, (driver) => driver.request('tools/list'));
    await compare("the inbox's list and first 50 cards", apis, async (api) => {
      const ids = (await api('state')).requests.slice(0, 50).map(({ id }) => id);
      await api(`requests?ids=${ids}`);
    });
    await compare('the audit command', contenders, ({ env }) =>
      promisify(execFile)(process.execPath, [CLI, 'audit'], { env }),
    );
  });
  report('Size: spawn to handshake answered, ms', await inRounds(contenders, rounds, handshakeMs), 'usual');
}
