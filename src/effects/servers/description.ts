import type { JsonObject } from '../../base/json/values.js';
import type { Effect, EffectKind, Reach, Scene } from '../../call/effect.js';
import type { Shell } from '../../call/site.js';

/** What a tool does. A text names the arguments that hold the targets, as `when` would: `a`, `a.b` or `a|b`. */
export type ToolDescription = Partial<Record<EffectKind, string | true>> & {
  /** The argument that holds a shell line, and the one that holds the folder it runs in. */
  shell?: string;
  cwd?: string;
  sql?: string;
  returns?: 'untrusted' | 'secret';
  /** The fields of an untrusted result that name known destinations. */
  vouches?: string | true;
};

/** One call of a known server's tool, and the means to say what it does. */
export interface ToolUse {
  name: string;
  args: JsonObject;
  scene: Scene;
  add(effect: Effect): void;
  /** An effect on the path that an argument's value names. */
  path(kind: EffectKind, value: unknown, reach?: Reach, more?: Partial<Effect>): void;
  /** The folder that an argument's value names, or with no value the usual one. */
  folder(value?: unknown): string | undefined;
  line(text: string, folder: string | undefined, shell?: Shell): Promise<void>;
}

export interface KnownTool extends ToolDescription {
  /** Its other arguments, which change nothing of what it does. Any argument that is not named adds `other`. */
  free?: string;
  /** Free arguments that only explain the call. A retry that rewords them is the same call. */
  remarks?: string;
  /** Arguments that `more` reads. */
  uses?: string;
  /** For what a table cannot say. */
  more?(use: ToolUse): void | Promise<void>;
}

export interface KnownServer {
  /** A key may list several tools with spaces between them. */
  tools: Record<string, KnownTool>;
  /** What all its tools return, as they show what strangers wrote. */
  returns?: 'untrusted';
  /** It resolves a relative path against its working folder. */
  relativeToCwd?: boolean;
  /** It may take a leading `~` or `file:` for the name of a folder, so both readings count. */
  mayNotExpand?: boolean;
  /** The key in `tools` for a name that the user's settings have added to. */
  keyOf?(name: string): string;
}
