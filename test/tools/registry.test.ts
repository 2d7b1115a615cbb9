import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import * as z from 'zod';
import { Gate } from '../../src/approval/gate.js';
import { traitsOf } from '../../src/approval/traits.js';
import { ApprovalStrategy, DenyApproval, defineTool, ToolRegistry, tool } from '../../src/index.js';
import { statusOf, textOf } from '../support/client.js';

class Answers extends ApprovalStrategy {
  constructor(answer) {
    super();
    this.doApprove = answer;
  }
}

class Counter {
  total = 0;

  @tool({ description: 'Adds.', input: z.object({ by: z.number().default(1) }) })
  add({ by }) {
    this.total += by;
    return { total: this.total };
  }

  @tool({ name: 'start_over' })
  reset() {
    this.total = 0;
  }
}

const allowing = () =>
  new ToolRegistry({ strategy: new DenyApproval({ default: 'allow', denyTools: ['local/start_over'] }) });

test('decorated methods become gated tools of their instance, and stay plain methods', async () => {
  const [counter, other] = [new Counter(), new Counter()];
  const registry = allowing().register(counter);
  expect(registry.list()).toMatchObject([
    {
      name: 'add',
      description: 'Adds.',
      inputSchema: { type: 'object', properties: { by: { type: 'number', default: 1 } } },
    },
    { name: 'start_over' },
  ]);
  expect(textOf(await registry.execute('add'))).toBe('{"total":1}');
  expect(statusOf(await registry.execute('start_over'))).toBe('denied');
  expect([counter.add({ by: 2 }), other.total]).toEqual([{ total: 3 }, 0]);
});

test('a repeated name is an error, and nothing of that call is registered', () => {
  const registry = allowing().register(defineTool({ name: 'start_over', run() {} }));
  expect(() => registry.register(new Counter())).toThrow('"start_over" is already registered');
  expect(registry.list()).toHaveLength(1);
  expect(() => registry.register(Counter)).toThrow('instance of a class');
});

test('invalid arguments, an unknown tool and a throwing tool give error results', async () => {
  const asked = vi.fn(async () => ({ status: 'approved' }));
  const registry = new ToolRegistry({ strategy: new Answers(asked) }).register(
    new Counter(),
    defineTool({ name: 'boom', run: () => Promise.reject(new Error('no disk')) }),
  );
  expect(textOf(await registry.execute('add', { by: 'x' }))).toMatch(/Nothing ran.*by: /);
  expect(textOf(await registry.execute('nope'))).toContain('no tool named "nope"');
  expect(asked).not.toHaveBeenCalled();
  expect(await registry.execute('boom')).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('no disk') }],
  });
});

test('what was approved is what runs, whoever changes their copy meanwhile', async () => {
  const args = { path: 'safe' };
  const meddling = new Answers(async (request) => {
    args.path = 'by the caller';
    request.arguments.path = 'by the strategy';
    return { status: 'approved' };
  });
  const registry = new ToolRegistry({ strategy: meddling }).register(
    defineTool({ name: 'write', run: ({ path }) => path }),
  );
  expect(textOf(await registry.execute('write', args))).toBe('safe');
});

test('a tool runs only after a clean approval and a stored record: never after a throw, a time-out or a failed write', () => {
  const answers = {
    approves: async () => ({ status: 'approved' }),
    refuses: async () => ({ status: 'denied' }),
    expires: async () => ({ status: 'expired' }),
    throws: () => Promise.reject(new Error('broken')),
    'approves after the time-out': ({ signal }) =>
      new Promise((resolve) => signal.addEventListener('abort', () => resolve({ status: 'approved' }))),
  };
  const property = fc.asyncProperty(
    fc.constantFrom(...Object.keys(answers)),
    fc.boolean(),
    fc.dictionary(fc.string(), fc.jsonValue()),
    async (kind, recordable, args) => {
      const events = [];
      const recorder = {
        decided: async () => (recordable ? events.push('recorded') : Promise.reject(new Error('disk full'))),
        finished() {},
      };
      const caller = new AbortController();
      const strategy = new Answers((request) => {
        if (kind.includes('time-out')) setImmediate(() => caller.abort());
        return answers[kind](request);
      });
      const registry = new ToolRegistry({
        strategy,
        gate: new Gate({ ...traitsOf(strategy).alone, recorder }),
      }).register(defineTool({ name: 't', run: () => events.push('ran') }));
      const result = await registry.execute('t', args, { signal: caller.signal });
      const mayRun = kind === 'approves' && recordable;
      expect(events).toEqual([...(recordable ? ['recorded'] : []), ...(mayRun ? ['ran'] : [])]);
      expect(result.isError === true).toBe(!mayRun);
    },
  );
  return fc.assert(property, { seed: 7391, numRuns: 300 });
});
