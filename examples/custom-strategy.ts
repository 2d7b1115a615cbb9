import {
  type ApprovalRequest,
  ApprovalStrategy,
  type Decision,
  defineTool,
  ToolRegistry,
} from 'mcp-approval-proxy';
import * as z from 'zod';

/** Approves small refunds, and refuses the rest. The base class has applied the rules before this is asked. */
class SmallRefunds extends ApprovalStrategy {
  protected async doApprove({ arguments: args }: ApprovalRequest): Promise<Decision> {
    return Number(args.euros) <= 50
      ? { status: 'approved' }
      : { status: 'denied', reason: 'Above 50 euros, open a ticket.' };
  }
}

const refund = defineTool({
  name: 'refund',
  description: 'Refunds an order.',
  input: z.object({ order: z.string(), euros: z.number().positive() }),
  run: ({ order, euros }) => `Refunded ${euros} euros on ${order}.`,
});

const registry = new ToolRegistry({ strategy: new SmallRefunds() }).register(refund);

for (const euros of [20, 900]) {
  const result = await registry.execute('refund', { order: 'A-17', euros });
  console.log(result.content[0]?.text);
}
