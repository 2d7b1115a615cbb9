// Each strategy with something real behind it that says yes or no: a list, a model, a service, a terminal or the inbox.
import { PassThrough } from 'node:stream';
import { MockLanguageModelV3 } from 'ai/test';
import { onTestFinished, vi } from 'vitest';
import * as terminal from '../../src/base/system/terminal.js';
import { AT_THE_TERMINAL, tryToAnswer } from '../../src/inbox/requests/answers.js';
import { Requests } from '../../src/inbox/requests/requests.js';
import {
  AiApproval,
  AllowlistApproval,
  ApprovalStrategy,
  DenyApproval,
  ElicitationApproval,
  TerminalApproval,
  WebApproval,
  WebhookApproval,
} from '../../src/index.js';
import { openStore } from '../../src/store/store.js';
import { serve } from '../support/http.js';

export class Custom extends ApprovalStrategy {
  allow;

  constructor({ allow = true, ...options } = {}) {
    super(options);
    this.allow = allow;
  }

  protected async doApprove() {
    return { status: this.allow ? 'approved' : 'denied' };
  }
}

async function service(allow) {
  const url = await serve((_, response) =>
    response.end(JSON.stringify({ status: allow ? 'approved' : 'denied' })),
  );
  return { url, secret: `whsec_${'a'.repeat(32)}` };
}

function model(allow) {
  const content = [
    { type: 'text', text: JSON.stringify({ decision: allow ? 'allow' : 'deny', reason: 'So.' }) },
  ];
  const usage = { inputTokens: {}, outputTokens: {} };
  const doGenerate = { content, finishReason: { unified: 'stop' }, usage, warnings: [] };
  return { model: new MockLanguageModelV3({ doGenerate }) };
}

async function personInInbox(allow, home) {
  const store = await openStore(`${home}/store.db`);
  const requests = new Requests(store);
  let answering = Promise.resolve();
  const stop = store.onChange(() => {
    answering = answering.then(async () => {
      for (const { id, status } of await requests.live())
        if (status === 'open') await tryToAnswer(store, id, { allow }, AT_THE_TERMINAL);
    });
  });
  onTestFinished(async () => {
    stop();
    await answering;
    await store.close();
  });
  return {};
}

/** A test has no controlling terminal, so this stands in for the device. The examples' tests use a real one. */
function personAtTerminal(allow) {
  const spies = [
    vi.spyOn(terminal, 'hasTerminal').mockReturnValue(true),
    vi.spyOn(terminal, 'withTerminal').mockImplementation((use) => {
      const input = Object.assign(new PassThrough(), { setRawMode: () => input });
      return use({ input, write: () => input.write(allow ? 'y\n' : 'n\n') });
    }),
  ];
  onTestFinished(() => spies.forEach((spy) => void spy.mockRestore()));
  return {};
}

/** `answering(allow, home)` sets the answerer up, and gives the options that lead to it. */
export const STRATEGIES = [
  [Custom, (allow) => ({ allow })],
  [AllowlistApproval, (allow) => ({ tools: allow ? ['*'] : [] })],
  [DenyApproval, () => ({})],
  [ElicitationApproval, personInInbox],
  [WebApproval, personInInbox],
  [TerminalApproval, personAtTerminal],
  [AiApproval, model],
  [WebhookApproval, service],
].map(([Strategy, answering]) => ({ name: Strategy.name, Strategy, answering }));
