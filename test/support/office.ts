import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { PROGRAMS } from './needs.js';
import { freePort, runToEnd, start, until } from './sandbox.js';

/** A private CA, and a certificate of its for `localhost`. */
async function makeCertificates(folder) {
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2';
  for (const line of [
    `${request} -subj /CN=Office -keyout ca.key -out ca.pem`,
    `${request} -subj /CN=localhost -keyout key.pem -out cert.pem -CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE`,
  ]) {
    const { code, stderr } = await runToEnd(PROGRAMS.openssl, line.split(' '), { cwd: folder });
    expect(code, stderr).toBe(0);
  }
  const read = (name) => readFileSync(path.join(folder, name));
  return { key: read('key.pem'), cert: read('cert.pem') };
}

/** Where tinyproxy connects from, and nothing else does. */
const PROXY_ADDRESS = '127.0.0.2';

/** Puts the sandbox behind tinyproxy, which wants a password. `serveTls` is like `serve`, with the private CA. */
export async function behindProxy(box, ...moreSettings) {
  const [tls, port] = await Promise.all([makeCertificates(box.folder), freePort()]);
  const settings = [
    `Port ${port}`,
    'Listen 127.0.0.1',
    `Bind ${PROXY_ADDRESS}`,
    'BasicAuth ana proxy-password',
    'LogLevel Info',
    ...moreSettings,
  ];
  const proxy = start(PROGRAMS.tinyproxy, [
    '-d',
    '-c',
    box.write('tinyproxy.conf', `${settings.join('\n')}\n`),
  ]);
  let log = '';
  proxy.stdout.on('data', (chunk) => {
    log += chunk;
  });
  await until(() => log.includes('Accepting connections'));
  const address = `http://ana:proxy-password@127.0.0.1:${port}`;
  Object.assign(box.env, {
    HTTPS_PROXY: address,
    HTTP_PROXY: address,
    NODE_EXTRA_CA_CERTS: box.path('ca.pem'),
  });

  /** How each request to a `serveTls` server came. */
  const routes = new Set();
  async function serveTls(handle) {
    const server = createServer(tls, async (request, response) => {
      routes.add(request.socket.remoteAddress === PROXY_ADDRESS ? 'proxy' : 'direct');
      handle(request, response, await text(request).catch(() => ''));
    });
    onTestFinished(() => void server.close().closeAllConnections());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return `https://localhost:${server.address().port}`;
  }
  return { serveTls, routes, requests: () => log.match(/Request \(file descriptor \d+\): .*/g) ?? [] };
}
