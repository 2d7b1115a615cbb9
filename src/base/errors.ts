/** A failure that the user can mend. The command prints it as one line and a hint, with no stack. */
export class UserError extends Error {
  constructor(
    message: string,
    readonly hint?: string,
  ) {
    super(message);
  }
}

/** Wrong usage or a bad config: exit code 2. */
export class UsageError extends UserError {}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message : String(error);
}

/** The message with its hint, for places that have room for one text only. */
export function adviceOf(error: unknown): string {
  if (!(error instanceof UserError && error.hint)) return messageOf(error);
  return `${error.message}${/[.?!]$/.test(error.message) ? '' : '.'} ${error.hint}`;
}

export function codeOf(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}
