const indexes = new WeakMap<object, Map<string, unknown>>();

/** Finds an entry in a table whose keys may list several names with spaces between them. */
export function lookUp<Entry>(table: Record<string, Entry>, name: string): Entry | undefined {
  const index =
    indexes.get(table) ??
    new Map(
      Object.entries(table).flatMap(([names, entry]) =>
        names
          .trim()
          .split(/\s+/)
          .map((key) => [key, entry] as const),
      ),
    );
  indexes.set(table, index);
  return index.get(name) as Entry | undefined;
}
