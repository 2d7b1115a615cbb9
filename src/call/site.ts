export const SHELLS = ['bash', 'sh', 'zsh', 'powershell', 'cmd'] as const;
export type Shell = (typeof SHELLS)[number];

/** The servers and clients whose tools are described. */
export type ServerKind =
  | 'filesystem'
  | 'memory'
  | 'fetch'
  | 'git'
  | 'git-mcp-server'
  | 'github'
  | 'playwright'
  | 'dbhub'
  | 'commands'
  | 'desktop-commander'
  | 'claude-code'
  | 'codex'
  | 'gemini'
  | 'copilot'
  | 'cursor'
  | 'vscode';

/** Where the tool runs, as far as paths and shell lines care. */
export interface Site {
  /** Whether it shares this machine's files. */
  local: boolean;
  /** The folder that it resolves relative paths against. */
  baseDir?: string;
  /** The shell that runs its lines, where the config names one. */
  shell?: Shell;
  /** The well-known server that it is started as, or `null` if it is started as something else. */
  known?: ServerKind | null;
  /** The folder that its commands run in. */
  cwd?: string;
  /** The folder in which the conversation began. Unless set it is `baseDir`, and `null` says that there is none. */
  project?: string | null;
  /** Where there is no project: the folder that the server is given. */
  served?: string;
}

/** The work tree in which a conversation began. */
export interface Project {
  root: string;
  /** The same in each work tree of one repository: the first of them. */
  main: string;
  /** The root, and the other work trees of its repository. */
  folders: string[];
  /** The addresses of its remotes. */
  remotes: string[];
  /** Its folder is not there, as when past calls are replayed, so only its name tells its repository. */
  isGone?: boolean;
}
