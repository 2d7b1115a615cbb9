import { createServer, type RequestListener } from 'node:http';
import { connect, type Socket } from 'node:net';
import { codeOf, messageOf } from '../base/errors.js';
import { clock } from '../base/time.js';
import { localUrlOf } from '../inbox/address.js';
import type { InboxContext } from './context.js';

const MAX_PAUSE_MS = 5000;

interface InboxHost {
  /** Resolves when this process serves the page. */
  serving: Promise<void>;
  close(): void;
}

function serve(context: InboxContext, onServing: () => void): () => void {
  const { inbox: settings } = context.config;
  let app: Promise<RequestListener> | undefined;
  const server = createServer((request, response) => {
    // Most runs never see the page, so its code is loaded when it is first asked for.
    app ??= import('./app.js').then(({ createInbox }) => createInbox(context));
    app.then(
      (listener) => listener(request, response),
      (error) => {
        app = undefined;
        response.writeHead(500, { 'content-type': 'text/plain' }).end(messageOf(error));
      },
    );
  });
  let standby: Socket | undefined;
  let timer: NodeJS.Timeout | undefined;
  let pause = 10;
  let closed = false;

  const tryPort = () => closed || server.listen(settings.port, settings.host).unref();
  /** An idle connection to the holder closes the moment that it exits, so nothing has to poll. */
  const standBy = () => {
    const since = clock.now();
    standby = connect(settings.port, new URL(localUrlOf(settings)).hostname.replace(/[[\]]/g, ''))
      .unref()
      .resume();
    standby
      .on('error', () => {})
      .on('close', () => {
        pause = clock.now() - since > 1000 ? 10 : Math.min(pause * 2, MAX_PAUSE_MS);
        timer = setTimeout(tryPort, pause).unref();
      });
  };
  server.on('error', (error) => {
    if (codeOf(error) === 'EADDRINUSE') standBy();
    else context.log.warn(`The inbox cannot be served on port ${settings.port}: ${messageOf(error)}`);
  });
  server.on('listening', () => {
    if (closed) return void server.close();
    context.log.info(`Serving the inbox at ${localUrlOf(settings)}`);
    onServing();
  });
  tryPort();
  return () => {
    closed = true;
    clearTimeout(timer);
    standby?.destroy();
    server.close().closeAllConnections();
  };
}

/** Serves the inbox whenever its port is free, now or later. */
export function hostInbox(context: InboxContext): InboxHost {
  let stop = () => {};
  let stopWatching: (() => void) | undefined;
  const serving = new Promise<void>((resolve) => {
    let address: string | undefined;
    const start = () => {
      const { host, port } = context.config.inbox;
      if (address === `${host} ${port}`) return;
      address = `${host} ${port}`;
      stop();
      stop = port === 0 ? () => {} : serve(context, resolve);
    };
    start();
    stopWatching = context.onReload?.(start);
  });
  return {
    serving,
    close() {
      stopWatching?.();
      stop();
    },
  };
}
