import { asList, type JsonObject, omit } from '../json/values.js';

/** Translates a client's entry to and from the usual keys: `command`, `args` and `env`. */
export interface Dialect {
  /** Gives nothing for what is no server. */
  read(entry: JsonObject): JsonObject | undefined;
  write(entry: JsonObject): JsonObject;
}

export const OPENCODE_DIALECT: Dialect = {
  read(entry) {
    if (typeof entry.type !== 'string') return undefined;
    const [command, ...args] = asList(entry.command);
    return {
      ...omit(entry, 'environment'),
      ...(command !== undefined && { command, args }),
      ...(entry.environment !== undefined && { env: entry.environment }),
    };
  },
  write: (entry) => ({
    ...omit(entry, 'args', 'env'),
    ...(entry.command !== undefined && { command: [entry.command, ...asList(entry.args)] }),
    ...(entry.env !== undefined && { environment: entry.env }),
  }),
};
