import { TerminalApproval, ToolRegistry, tool } from 'mcp-approval-proxy';
import * as z from 'zod';

class Notes {
  #notes = ['Buy milk'];

  @tool({ description: 'Lists the notes.' })
  list() {
    return this.#notes;
  }

  @tool({ name: 'add_note', description: 'Adds a note.', input: z.object({ text: z.string() }) })
  add({ text }: { text: string }) {
    return `There are ${this.#notes.push(text)} notes now.`;
  }

  @tool({ description: 'Deletes every note.' })
  clear() {
    this.#notes = [];
  }
}

// Listing is allowed, clearing is denied, and adding is asked on the terminal.
const strategy = new TerminalApproval({ autoApproveTools: ['list'], denyTools: ['clear'] });
const registry = new ToolRegistry({ strategy }).register(new Notes());

// Give registry.list() to your model, and put its tool calls in place of these.
const modelCalls = [
  { name: 'list', input: {} },
  { name: 'add_note', input: { text: 'Call the plumber' } },
  { name: 'clear', input: {} },
];

for (const { name, input } of modelCalls) {
  const result = await registry.execute(name, input, { caller: 'notes-agent' });
  console.log(`${name}: ${result.content[0]?.text}`);
}
