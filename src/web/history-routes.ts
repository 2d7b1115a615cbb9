import { Hono } from 'hono';
import { findCalls } from '../store/audit/calls/search.js';
import { ALL_STATES, STATES } from '../store/audit/calls/states.js';
import type { Store } from '../store/store.js';

export function createHistoryRoutes(store: Store): Hono {
  return new Hono().get('/', async (c) => {
    const { search, state, status, before } = c.req.query();
    const states =
      state || status
        ? ALL_STATES.filter((name) => name === state || STATES[name].status === status)
        : undefined;
    const filter = { search, states, before: Math.ceil(Number(before)) || undefined };
    return c.json(await findCalls(store, filter, c.req.raw.signal));
  });
}
