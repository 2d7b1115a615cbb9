/** The names in a list that has blanks or line breaks between them. */
export const namesIn = (list = ''): string[] => list.match(/\S+/g) ?? [];

export const setOf = (list: string) => new Set(namesIn(list));

/** Matches a whole word. Each name in the list is a pattern. */
export const oneOf = (list: string) => new RegExp(`^(?:${namesIn(list).join('|')})$`);

const indexes = new WeakMap<object, Map<string, unknown>>();

/** Finds an entry in a table whose keys may list several names with spaces between them. */
export function lookUp<Entry>(table: Record<string, Entry>, name: string): Entry | undefined {
  const index =
    indexes.get(table) ??
    new Map(
      Object.entries(table).flatMap(([names, entry]) => namesIn(names).map((key) => [key, entry] as const)),
    );
  indexes.set(table, index);
  return index.get(name) as Entry | undefined;
}
