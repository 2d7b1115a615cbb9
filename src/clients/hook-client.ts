import type { JsonObject } from '../base/json/values.js';
import type { Result } from '../call/result.js';
import type { Shell, Site } from '../call/site.js';

/** `permission` is a second look at a call that `before` has judged, just as the client would ask its user. */
export type Moment = 'prompt' | 'before' | 'permission' | 'after';

/** The clients that have a sandbox which a hook can rely on. */
export const SANDBOXED_CLIENTS = ['claude-code', 'codex'] as const;

/** What a client says of the server behind an MCP tool. */
export interface McpHint {
  /** The server's and the tool's names, joined in the client's way. */
  joined: string;
  server?: string;
  tool?: string;
  /** The server's entry, where the client sends it. */
  entry?: JsonObject;
  /** Which of the client's lists it is from. */
  scope?: string;
}

export interface ToolEvent {
  name: string;
  args: JsonObject;
  /** The client's own id for this use. */
  useId?: string;
  mcp?: McpHint;
}

/** The client's own checks on one call, as far as an "allow" would switch them off. */
export interface OwnChecks {
  /** They must run, whoever has allowed the call. */
  mustRun?: boolean;
  /** A model of the client's judges the calls that nobody vouches for. */
  hasReviewer?: boolean;
  /** An allow may let the call out of a sandbox. With a warning, that is what whoever is asked is told. */
  sandbox?: { warning?: string; isLeft?: boolean };
}

export type HookEvent = {
  conversation: string;
  /** For a subagent that has a conversation of its own: that of the agent that started it. */
  parent?: string;
  cwd: string;
  /** The folder that was opened, where the client names one apart from `cwd`. */
  workspace?: string;
} & (
  | {
      moment: 'prompt';
      /** What the user typed. It is empty for a prompt that a model or the client wrote. */
      text: string;
      /** The client's ids for the uses whose background work has ended. */
      ended?: string[];
    }
  | {
      moment: 'before';
      tool: ToolEvent;
      /** The call has the client submit these words as a prompt later. */
      laterPrompt?: string;
      /** A person is there, and the client is known to ask them when it is told to. */
      canAsk?: boolean;
      /** Whether a person is at a screen that shows nothing of the call while its hook waits. */
      isUnseen?(): boolean;
      /** An earlier event may have been about this very call. */
      mayRepeat?: boolean;
    }
  | { moment: 'permission'; tool: ToolEvent }
  | { moment: 'after'; tool: ToolEvent; result: Omit<Result, 'ms'> & { ms?: number } }
);

export type Reply =
  /** `note` is for the model, and `notice` for the user alone. */
  | { say: 'nothing'; note?: string; notice?: string; edited?: JsonObject }
  | { say: 'allow'; reason: string; edited?: JsonObject }
  | { say: 'deny' | 'ask'; reason: string; notice?: string };

export interface HookCommand {
  posix: string;
  powershell: string;
  /** The one of those two for this system's shell. */
  native: string;
  seconds: number;
}

/** A client's own sandbox, as a hook needs it. */
export interface Sandbox {
  /** What would let a line that the hook says nothing of run unconfined, with nobody asked. */
  obstacle(site: Site, call?: { tool: ToolEvent; input: JsonObject }): string | undefined;
  /** Called before each line, and once no line is running. */
  prepare?(site: Site): void;
  tidy?(site: Site): void;
}

/** How `wrap --sandbox` turns that sandbox on. Each function takes the text of `file`. */
export interface SandboxSettings {
  file(): string;
  /** The programs that it needs on Linux, by the packages that have them. */
  needs: Record<string, string>;
  /** The events that the hook needs beside its usual ones. */
  events?: Record<string, Moment>;
  /** Whether it starts with no /proc of its own, as it must in many containers. */
  worksWithoutProc(text: string): boolean;
  isSetUp(text: string): boolean;
  /** Those of the paths that exist, and that it does not hide. */
  shown(text: string, hidden: string[]): string[];
  /** `hidden` has the paths that commands may not read. */
  setUp(text: string, hidden: string[]): string;
  /** `original` is the file as it was before. */
  takeOut(text: string, original: string, hidden: string[]): string;
  /** What the person should know. */
  afterwards: string;
}

export interface HookSettings {
  /** The user's own file, which `wrap --hooks` changes. */
  file(): string;
  /** Globs for wherever it keeps hooks, or the switches that turn them off. */
  places: string[];
  /** What the file needs beside `hooks`. */
  base?: JsonObject;
  /** The item for the list of one event. */
  item(command: HookCommand, moment: Moment): JsonObject;
  /** What each of its hooks needs for the client to block when the hook is late or crashes. Some clients have no such switch. */
  failClosed?: JsonObject;
  /** Whether the file turns all hooks off. */
  isOff?(root: JsonObject): boolean;
  /** What the person still has to do. */
  afterwards?: string;
  sandbox?(): Promise<SandboxSettings>;
  /** What fires no hook. */
  unseen: string;
}

/** How one client talks to its hooks. */
export interface HookClient {
  name: string;
  events: Record<string, Moment>;
  /** It lets a call go on if a hook takes longer, unless the hook's entry says otherwise. */
  limitSeconds: number;
  /** A client that only runs other clients' hooks has none. */
  settings?: HookSettings;
  /** Whether the input bears a mark that only this client gives it. */
  sent(input: JsonObject): boolean;
  /** There is no event where another one tells of the same call. */
  read(input: JsonObject, isOwnHook: boolean): HookEvent | undefined;
  write(reply: Reply, input: JsonObject): JsonObject | undefined;
  checksOn?(tool: ToolEvent, input: JsonObject, site: Site): OwnChecks | Promise<OwnChecks>;
  sandbox?(): Promise<Sandbox>;
  /** The arguments as its own tool will take them, if it mends them first. */
  mended?(tool: ToolEvent, site: Site): JsonObject | undefined;
  shell?(): Shell | undefined;
  /** Whether it would run a tool with exactly the edited arguments. */
  takesEdit(tool: ToolEvent, edited: JsonObject): boolean;
  /** What a call is about, in words that are the same in its `before` and `permission` events. */
  subjectsOf?(tool: ToolEvent): unknown[];
  /** How it joins the names of a server and of its tool. */
  mcp: { separator: string; spell(server: string): string; builtIn?: string[] };
}
