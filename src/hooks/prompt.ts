import type { Runtime } from '../approval/runtime.js';
import { Conversation as Followed } from '../approval/stages/conversations/conversation.js';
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
