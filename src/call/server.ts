import type { Site } from './site.js';

export interface Program {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** Whether it gets the proxy's whole environment, and not just a safe base. */
  inherits: boolean;
}

export interface Remote {
  url: string;
  headers: Record<string, string>;
  transport: 'auto' | 'http' | 'sse';
}

/** An `McpServer` or a `Server`, of either line of the official SDK. */
export interface SdkServer {
  connect(transport: never): Promise<void>;
}

/** An instance serves one session at a time. A function is called for each session. */
export type ServerSource = SdkServer | (() => SdkServer | Promise<SdkServer>);

interface InProcess {
  /** A function, so that comparing two specs does not look into the server. */
  server(): SdkServer | Promise<SdkServer>;
}

export interface ServerSpec {
  name: string;
  /** What approvals and grants are bound to: two configs may both have a `db`. */
  id: string;
  /** `problem` says why it cannot start, which stops this server only. */
  target: Program | Remote | InProcess | { problem: string };
  site: Site;
  /** Where it is set down, which tells its pins from those of an unrelated server of its name. */
  place?: string[];
  /** The folders that it serves, where its command line shows them. */
  folders?: string[];
  prefix?: boolean;
  timeoutSeconds?: number;
  protocol: 'auto' | 'legacy' | 'modern';
  /** Values to keep out of logs and errors. */
  secrets: string[];
}
