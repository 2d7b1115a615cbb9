import type { KnownServer } from './description.js';

export const FETCH: KnownServer = {
  returns: 'untrusted',
  tools: { fetch: { fetch: 'url', free: 'max_length start_index raw' } },
};
