import { Conversation as Followed } from '../conversations/conversation.js';
import type { Runtime } from '../runtime.js';
import { isModelsPrompt } from './notes.js';
import { type Conversation, noteProject } from './project.js';

/** A prompt was submitted. `project` is the client's folder now, which counts if it is the first. */
export async function onPrompt(
  runtime: Runtime,
  { project, ...conversation }: Conversation & { project: string },
  text: string,
): Promise<void> {
  await noteProject(runtime.store, conversation, project);
  if (!runtime.config.policy.followsConversations) return;
  if (!(await isModelsPrompt(runtime.store, conversation.caller, text)))
    await new Followed(runtime.facts.conversations, conversation).notePrompt(text);
}
