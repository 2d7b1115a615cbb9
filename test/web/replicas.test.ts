import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ScriptedClient, statusOf, textOf } from '../support/client.js';
import { startIssuer } from '../support/issuer.js';
import { lacks } from '../support/needs.js';
import { freePort, Sandbox, until } from '../support/sandbox.js';
import { usePostgres } from '../support/stores.js';
import { useBrowser } from './browser.js';

/** Round robin over `ports`, as they are at each request. */
async function startBalancer(ports) {
  let turn = 0;
  const server = createServer((incoming, response) => {
    const { method, url: path, headers } = incoming;
    const onward = request(
      { host: '127.0.0.1', port: ports[turn++ % ports.length], method, path, headers },
      (reply) =>
        reply.on('error', () => response.destroy()).pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(onward.on('error', () => response.destroy()));
  });
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

describe.skipIf(lacks('Chromium') || lacks('PostgreSQL'))(
  'the page on two replicas, with JWT callers',
  () => {
    const { visit } = useBrowser();
    const cluster = usePostgres();

    test('a quorum, an edit, a grant and a denial each reach their caller, also once a replica has died', async () => {
      const { auth, sign } = await startIssuer();
      const ports = [await freePort(), await freePort()];
      const publicUrl = await startBalancer(ports);
      const box = new Sandbox({
        store: await cluster.newDatabase(),
        auth,
        inbox: { port: 0, publicUrl, notify: false },
        rules: [{ ask: 'shell', quorum: 2 }],
      });
      box.configure({ mcpServers: { up: box.scripted({ era: 'modern' }) } });
      const replicas = [];
      // On one machine each needs a port of its own, and so its own copy of the config.
      for (const port of ports) {
        const config = JSON.stringify({ ...box.config, inbox: { ...box.config.inbox, port } });
        const replica = await box.serveHttp('0', '--config', box.write(`${port}.config.json`, config));
        await until(() => replica.log.includes('Serving the inbox'));
        replicas.push(replica);
      }
      const callerAt = async (sub, { url }) =>
        new ScriptedClient({
          era: 'modern',
          headers: { authorization: `Bearer ${await sign({ sub })}` },
        }).overHttp(url);
      const tabOf = async (name) =>
        visit(`${publicUrl}/#approver=${(await box.json('token', 'create', name, '--approver')).token}`);
      const [ana, bo] = [await callerAt('ana', replicas[0]), await callerAt('bo', replicas[1])];
      const [anasTab, lead] = [await tabOf('ana'), await tabOf('lead')];

      const deploy = bo.call('shell', { command: 'deploy' });
      await lead.button('Allow').click();
      await anasTab.page.getByText('Allowed by lead').waitFor();
      await anasTab.button('Allow').click();
      expect(statusOf(await deploy)).toBe('ran');
      await lead.page.getByText('Ran. Allowed by lead and ana.').waitFor();

      const own = ana.call('shell', { command: 'own' });
      await anasTab.page.getByText('You cannot answer your own call').waitFor();
      await lead.page.getByLabel('Reason').fill('Not today');
      await lead.button('Deny').click();
      expect(textOf(await own)).toMatch(/denied by lead.*Not today/);

      replicas[0].kill('SIGKILL');
      ports.shift();
      const write = bo.call('write', { path: '/w/a' });
      await lead.page.getByLabel('Remember').selectOption('narrow');
      await lead.button('Edit').click();
      await lead.page.getByLabel('path', { exact: true }).fill('/w/docs/a');
      await lead.page.getByText('Remembers this tool with path within /w/docs.').waitFor();
      await lead.button('Allow edited').click();
      expect([await write, await bo.call('write', { path: '/w/docs/b' })].map(statusOf)).toEqual([
        'ran',
        'ran',
      ]);
      (await callerAt('ana', replicas[1])).call('write', { path: '/w/docs/b' });
      await lead.page.getByRole('heading', { name: 'ana wants to call up/write' }).waitFor();
      expect(box.runs.map((run) => run.arguments)).toEqual([
        { command: 'deploy' },
        { path: '/w/docs/a' },
        { path: '/w/docs/b' },
      ]);
    });
  },
);
