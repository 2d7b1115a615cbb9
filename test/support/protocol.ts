// The protocol's referee: whatever the proxy says to a scripted client or server must pass the official SDK's schemas.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  CreateTaskResultSchema,
  GetTaskResultSchema,
  JSONRPCMessageSchema,
  ListTasksResultSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished } from 'vitest';

/** Checking a longer message would show nothing new, and slow the tests of size. */
const MAX_LENGTH = 100_000;
const TASK_RESULTS = { 'tasks/get': GetTaskResultSchema, 'tasks/list': ListTasksResultSchema };
const LEGACY_CODES = [-32002, -32042];

/** The SDK exports only schemas that take both eras. Each revision's own are in a chunk with a hashed name. */
async function loadCodecs() {
  const folder = path.dirname(fileURLToPath(import.meta.resolve('@modelcontextprotocol/server')));
  const file = readdirSync(folder).find((name) => /^src-.*\.mjs$/.test(name));
  const chunk = await import(pathToFileURL(path.join(folder, file)).href);
  const codecFor = Object.values(chunk).find((value) => value?.name === 'codecForVersion');
  return { legacy: codecFor('2025-11-25'), modern: codecFor('2026-07-28') };
}
const CODECS = await loadCodecs();

const said = ({ ok, reason, message }) => (ok || reason === 'not-in-era' ? [] : [message]);
const parsed = (schema, value) => schema.safeParse(value).error?.message ?? [];

function resultFaults(era, result, { method, params }) {
  const codec = CODECS[era];
  if (era === 'legacy') {
    if ('resultType' in result) return ['a legacy result has a resultType'];
    if (method === 'tools/call' && params?.task) return parsed(CreateTaskResultSchema, result);
    return method in TASK_RESULTS
      ? parsed(TASK_RESULTS[method], result)
      : said(codec.validateResult(method, result));
  }
  const { error, inputRequests = {} } = codec.decodeResult(method, result);
  const questions = Object.values(inputRequests);
  return (
    error?.message ??
    questions.flatMap((question) => said(codec.validateInputRequest(question.method, question)))
  );
}

function methodFaults(era, { id, method, params }) {
  const codec = CODECS[era];
  const kind = id === undefined ? 'Notification' : 'Request';
  const [known, ours] = [Object.values(CODECS), [codec]].map((codecs) =>
    codecs.some((one) => one[`has${kind}Method`](method)),
  );
  // Revision 2026-07-28 has tasks as an extension.
  if (known && !ours && !method.includes('tasks/')) return [`a ${era} peer has no ${method}`];
  const answers = Object.values(params?.inputResponses ?? {}).filter((answer) => 'action' in Object(answer));
  return [
    ...said(codec[`validate${kind}`](method, { method, params })),
    ...(era === 'modern' && kind === 'Request' ? codec.validateEnvelopeMeta(params?._meta ?? {}) : []).map(
      ({ key, problem }) => `${key}: ${problem}`,
    ),
    ...answers.flatMap((answer) => said(codec.validateInputResponse('elicitation/create', answer))),
  ];
}

/** What is wrong with a message to a peer of that era. `requestOf(id)` finds what a reply answers. */
export function faultsIn(era, message, requestOf) {
  const { id, method, result, error } = message;
  const request = !method && requestOf(id);
  return [
    parsed(JSONRPCMessageSchema, message),
    method ? methodFaults(era, message) : [],
    result && request ? resultFaults(era, result, request) : [],
    era === 'modern' && LEGACY_CODES.includes(error?.code) ? `a modern peer has no error ${error.code}` : [],
  ].flat();
}

/** By the name of the test. */
const garbage = new Map();

/** Excuses the messages that match, in a test that has the proxy pass on what is invalid. */
export const sendsGarbage = (pattern = /./) => void garbage.set(expect.getState().currentTestName, pattern);

/** Fails the test, once it is over, for any fault in the `{ era, line, requestOf }` that `transcript()` then gives. */
export function referee(transcript) {
  const { currentTestName } = expect.getState();
  // The fault campaign uses the scripted client outside any test.
  if (!currentTestName) return;
  onTestFinished(() => {
    const faults = transcript()
      .filter(({ line }) => line.length < MAX_LENGTH && !garbage.get(currentTestName)?.test(line))
      .flatMap(({ era, line, requestOf }) =>
        [JSON.parse(line)]
          .flat()
          .flatMap((message) => faultsIn(era, message, requestOf))
          .map(
            (fault) => `To a ${era} peer: ${line.slice(0, 400)}: ${fault.replace(/\s+/g, ' ').slice(0, 400)}`,
          ),
      );
    expect(
      faults,
      'The proxy broke the protocol. If the test has it pass on garbage, call sendsGarbage()',
    ).toEqual([]);
  });
}
