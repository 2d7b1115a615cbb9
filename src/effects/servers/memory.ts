import type { KnownServer } from './description.js';

export const MEMORY: KnownServer = {
  tools: {
    'read_graph search_nodes open_nodes': { read: true, free: 'query names' },
    'create_entities create_relations add_observations': {
      write: true,
      free: 'entities relations observations',
    },
    'delete_entities delete_observations delete_relations': {
      delete: true,
      free: 'entityNames deletions relations',
    },
  },
};
