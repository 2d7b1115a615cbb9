import { messageOf, UsageError, UserError } from '../../base/errors.js';
import { openInBrowser } from '../../base/system/browser.js';
import { didYouMean } from '../../base/text/nearest.js';
import { deleteSignIn, loadSignIn, saveSignIn } from '../../mcp/upstream/sign-ins.js';
import type { Config } from '../config/load.js';
import { type CommonOptions, withStore } from './context.js';
import { print } from './output.js';

interface LoginOptions extends CommonOptions {
  clientId?: string;
  port?: string;
  scope?: string;
  browser: boolean;
}

const REGISTER_HINT = 'Register an app with the provider, and pass --client-id and --port.';

function urlOf(server: string, { servers }: Config): string {
  if (/^https?:\/\//.test(server) && URL.canParse(server)) return server;
  const target = servers.find(({ name }) => name === server)?.target;
  if (!target)
    throw new UsageError(
      `The config has no server "${server}".`,
      didYouMean(
        server,
        servers.map(({ name }) => name),
      ) ?? 'For a wrapped server, give its URL.',
    );
  if ('problem' in target) throw new UsageError(target.problem);
  if (!('url' in target)) throw new UsageError(`"${server}" is a local program, which has no sign-in.`);
  return target.url;
}

export function login(server: string, options: LoginOptions): Promise<void> {
  return withStore(options, async (store, config) => {
    const url = urlOf(server, config);
    const oauth = await import('../../mcp/upstream/oauth.js');
    const signIn = await oauth
      .login(url, {
        client: options.clientId
          ? { client_id: options.clientId, client_secret: process.env.MCP_APPROVAL_PROXY_CLIENT_SECRET }
          : undefined,
        port: Number(options.port ?? 0),
        scope: options.scope,
        previous: await loadSignIn(store, url),
        async show(page) {
          print(`Sign in at: ${page}`);
          if (options.browser) await openInBrowser(page).catch(() => {});
        },
      })
      .catch((error) => {
        const cause = messageOf(error);
        const own = error instanceof UserError ? error.hint : undefined;
        const usual = /registration/i.test(cause) ? REGISTER_HINT : undefined;
        throw new UserError(`The sign-in failed: ${cause}`, own || usual);
      });
    await saveSignIn(store, url, signIn);
    print('Signed in. Running proxies pick it up by themselves.');
  });
}

export function logout(server: string, options: CommonOptions): Promise<void> {
  return withStore(options, async (store, config) => {
    print((await deleteSignIn(store, urlOf(server, config))) ? 'Signed out.' : 'You were not signed in.');
  });
}
