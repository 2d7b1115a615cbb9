import { once } from 'node:events';
import { PROGRAMS } from '../support/needs.js';
import { freePort, runToEnd, start, tempFolder, until } from '../support/sandbox.js';

/** The real server on loopback, and what a phone does with it. */
export async function ntfyServer({ isPrivate = false, flags = [] } = {}) {
  const folder = tempFolder();
  const address = `127.0.0.1:${await freePort()}`;
  const url = `http://${address}`;
  const env = {
    HOME: folder,
    ...(isPrivate && { NTFY_AUTH_FILE: `${folder}/auth.db`, NTFY_AUTH_DEFAULT_ACCESS: 'deny-all' }),
  };
  const limits = flags.length > 0 ? flags : ['--visitor-request-limit-burst', '100000'];
  let child: ReturnType<typeof start>;
  const server = {
    url,
    token: undefined,
    async up() {
      child = start(
        PROGRAMS.ntfy,
        ['serve', '-l', address, '--cache-file', `${folder}/cache.db`, ...limits],
        { env },
      );
      await until(() => fetch(`${url}/v1/health`).catch(() => false));
    },
    async down() {
      child.kill('SIGKILL');
      await once(child, 'close');
    },
    async events(topic, event = 'message') {
      const headers = server.token ? { authorization: `Bearer ${server.token}` } : {};
      const text = await (await fetch(`${url}/${topic}/json?poll=1`, { headers })).text();
      return text
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line))
        .filter((it) => it.event === event);
    },
    /** Resolves to the messages, once there are that many. */
    shown: (topic, count = 1) =>
      until(async () => {
        const messages = await server.events(topic);
        return messages.length >= count && messages;
      }),
  };
  await server.up();
  if (isPrivate) {
    const run = (...args) => runToEnd(PROGRAMS.ntfy, args, { env: { ...env, NTFY_PASSWORD: 'for-a-test' } });
    await run('user', 'add', 'owner');
    await run('access', 'owner', 'approvals-*', 'rw');
    const { stdout, stderr } = await run('token', 'add', 'owner');
    [server.token] = /tk_\w+/.exec(stdout + stderr);
  }
  return server;
}

export const labelsOf = ({ actions = [] }) => actions.map(({ label }) => label);

export async function press({ actions }, label, changes = {}) {
  const { url, method, headers, body } = { ...actions.find((action) => action.label === label), ...changes };
  const { status } = await fetch(url, { method, headers, body });
  if (status !== 200) throw new Error(`The button was answered with ${status}.`);
}
