import { MAX_MESSAGE_BYTES } from '../../base/json/size.js';
import type { Program } from '../../call/server.js';
import { MessageWriter, readMessages } from '../rpc/lines.js';
import { type Link, type LinkEvents, UpstreamError } from './link.js';
import { explainSpawnError, startProcess, stopProcess } from './process.js';

const KEPT_LINES = 8;
const MAX_LINE_LENGTH = 4000;
/** How long the last output may take to arrive, when something else holds the pipes open. */
const LAST_WORDS_MS = 250;

export function stdioLink(program: Program, events: LinkEvents, onStderr: (line: string) => void): Link {
  const child = startProcess(program);
  const writer = new MessageWriter(child.stdin);
  const lastLines: string[] = [];
  let partial = '';

  const logLine = (line: string) => {
    if (line.trim() === '') return;
    onStderr(line.trimEnd().slice(0, MAX_LINE_LENGTH));
    if (lastLines.push(line.trimEnd().slice(0, 400)) > KEPT_LINES) lastLines.shift();
  };
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = (partial + chunk).split('\n');
    partial = lines.pop()?.slice(0, MAX_LINE_LENGTH) ?? '';
    for (const line of lines) logLine(line);
  });
  readMessages(child.stdout, false, events.message);

  const ended = (how: string) => {
    logLine(partial);
    partial = '';
    const words = lastLines.length > 0 ? `. Its last output:\n${lastLines.join('\n')}` : '';
    events.closed(new UpstreamError(how + words, 'unknown'));
  };
  const exited = (code: number | null, signal: string | null) =>
    ended(signal ? `it was ended by ${signal}` : `it exited with code ${code}`);
  child.stdin.on('error', () => {});
  child.stdout.on('end', () => setTimeout(ended, 2 * LAST_WORDS_MS, 'it closed its output').unref());
  child.on('error', (error) =>
    events.closed(new UpstreamError(explainSpawnError(error, program), 'not sent')),
  );
  child
    .on('close', exited)
    .on('exit', (code, signal) => setTimeout(exited, LAST_WORDS_MS, code, signal).unref());

  return {
    streams: false,
    send(message) {
      // Pausing the client instead would stall its calls to every other server.
      if (writer.backlog > MAX_MESSAGE_BYTES)
        return Promise.reject(new UpstreamError('it is not reading its input', 'not sent'));
      writer.send(message);
      return undefined;
    },
    throttle: (paused) => void (paused ? child.stdout.pause() : child.stdout.resume()),
    close() {
      writer.flush();
      return stopProcess(child);
    },
  };
}
