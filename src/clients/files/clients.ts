import { existsSync } from 'node:fs';
import { UsageError } from '../../base/errors.js';
import { didYouMean } from '../../base/text/nearest.js';
import { realPath } from '../../effects/project.js';
import { CLAUDE_CODE_FILES } from '../claude-code/files.js';
import { CLAUDE_DESKTOP_FILES } from '../claude-desktop/files.js';
import { CODEX_FILES } from '../codex/files.js';
import { COPILOT_FILES } from '../copilot/files.js';
import { CURSOR_FILES } from '../cursor/files.js';
import { GEMINI_FILES } from '../gemini/files.js';
import { OPENCODE_FILES } from '../opencode/files.js';
import { VSCODE_FILES } from '../vscode/files.js';
import { WINDSURF_FILES } from '../windsurf/files.js';
import { ZED_FILES } from '../zed/files.js';
import { type McpClient, within } from './mcp-client.js';
import { projectFolders } from './places.js';

export const CLIENTS = [
  CLAUDE_DESKTOP_FILES,
  CLAUDE_CODE_FILES,
  CURSOR_FILES,
  VSCODE_FILES,
  WINDSURF_FILES,
  ZED_FILES,
  CODEX_FILES,
  GEMINI_FILES,
  COPILOT_FILES,
  OPENCODE_FILES,
];

export function clientNamed(name: string): McpClient {
  const client = CLIENTS.find((candidate) => candidate.name === name);
  const names = CLIENTS.map((known) => known.name);
  if (!client)
    throw new UsageError(
      `There is no client "${name}".`,
      didYouMean(name, names) ?? `The clients are: ${names.join(', ')}.`,
    );
  return client;
}

export interface ClientFile {
  client: McpClient;
  file: string;
  /** The folder of the project that it belongs to. It may have come with a cloned repository. */
  project?: string;
}

/** Where the client looks for its servers: the user's own files, then those of these folders of a project. */
export const possibleFiles = (client: McpClient, folders: string[]): ClientFile[] => [
  ...client.files().map((file) => ({ client, file })),
  ...folders.flatMap((project) =>
    within([project], ...(client.projectFiles ?? [])).map((file) => ({ client, file, project })),
  ),
];

/** The files that the client reads when it starts in the working folder, each once however it is linked. */
export function existingFiles(client: McpClient): ClientFile[] {
  const all = possibleFiles(client, projectFolders()).filter(({ file }) => existsSync(file));
  const real = all.map(({ file }) => realPath(file));
  return all.filter((_, index) => real.indexOf(real[index] ?? '') === index);
}
