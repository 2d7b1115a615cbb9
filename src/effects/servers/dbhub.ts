import type { KnownServer } from './description.js';

export const DBHUB: KnownServer = {
  tools: {
    execute_sql: { sql: 'sql' },
    search_objects: { read: true, free: 'object_type pattern schema table detail_level limit' },
  },
  // With several databases, each tool's name ends in that of its source.
  keyOf: (name) => name.replace(/^(execute_sql|search_objects)_.+/, '$1'),
};
