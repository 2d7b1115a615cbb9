import { expect, onTestFinished, test, vi } from 'vitest';
import { Connection } from '../../src/mcp/upstream/connection.js';
import { greet } from '../../src/mcp/upstream/handshake.js';

const CLIENT = { era: 'legacy', version: '2025-11-25', capabilities: {} };

/** Greets a server on a pipe that says only what the test has it say. */
function greetSilent() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const server = { heard: [] };
  const open = (events) => {
    server.answer = (id, result) => events.message({ jsonrpc: '2.0', id, result });
    return { streams: false, send: ({ method }) => void server.heard.push(method) };
  };
  const outcome = greet(new Connection(open, {}, console, false), CLIENT, 'legacy', false).catch(
    (error) => error,
  );
  return { server, outcome };
}

test('a server that never answers is asked in both eras, and then given up', async () => {
  const { server, outcome } = greetSilent();
  await vi.runAllTimersAsync();
  expect(await outcome).toMatchObject({
    delivery: 'not sent',
    message: expect.stringContaining('handshakes'),
  });
  expect(new Set(server.heard)).toEqual(new Set(['initialize', 'server/discover']));
});

test('a slow server that answers every try is greeted once', async () => {
  const { server, outcome } = greetSilent();
  await vi.advanceTimersByTimeAsync(15_000);
  for (const id of [1, 2]) server.answer(id, { instructions: `answer ${id}` });
  expect(await outcome).toMatchObject({ era: 'legacy', instructions: 'answer 1' });
  expect(server.heard).toEqual(['initialize', 'initialize', 'notifications/initialized']);
});
