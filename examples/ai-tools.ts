// Guards a tool of the `ai` package. Run it with ANTHROPIC_API_KEY and a model's id: tsx examples/ai-tools.ts MODEL
import { anthropic } from '@ai-sdk/anthropic';
import { generateText, stepCountIs, tool } from 'ai';
import { TerminalApproval, ToolRegistry } from 'mcp-approval-proxy';
import * as z from 'zod';

// Up to 50 euros is paid at once, and more is asked on the terminal.
const strategy = new TerminalApproval({ rules: [{ allow: 'pay', when: { euros: { max: 50 } } }] });
const registry = new ToolRegistry({ strategy });

const pay = tool({
  description: 'Pays an invoice.',
  inputSchema: z.object({ invoice: z.string(), euros: z.number() }),
  // A refusal rejects, and the package tells the model why.
  execute: registry.guard(
    'pay',
    ({ invoice, euros }: { invoice: string; euros: number }) => `Paid ${euros} euros for ${invoice}.`,
  ),
});

const { text } = await generateText({
  model: anthropic(process.argv[2] ?? ''),
  prompt: 'Pay invoice A-1 of 20 euros, and invoice A-2 of 900.',
  tools: { pay },
  stopWhen: stepCountIs(4),
});
console.log(text);
