import {
  type ApprovalRequest,
  ApprovalStrategy,
  type Channel,
  createProxy,
  type Decision,
  defineTool,
  type StrategyOptions,
} from 'mcp-approval-proxy';

/** Says where a request waits. A channel may also answer it, with `request.answer()`. */
const printer: Channel = {
  by: 'the printer',
  async present({ id }) {
    console.log(`Answer with: mcp-approval-proxy approve ${id}`);
    return 'unseen';
  },
};

/** `WebApproval` is this class, without the channel. */
class InboxApproval extends ApprovalStrategy {
  constructor(options: StrategyOptions = {}) {
    super(options, { name: 'the inbox strategy', answeredBy: 'person' });
  }

  protected doApprove(request: ApprovalRequest): Promise<Decision> {
    return request.ask(printer);
  }
}

const proxy = await createProxy({
  strategy: new InboxApproval(),
  tools: [defineTool({ name: 'publish', run: () => 'Published.' })],
  config: { inbox: { port: 0, notify: false } },
});
console.log((await proxy.registry.execute('publish', {})).content[0]?.text);
await proxy.close();
