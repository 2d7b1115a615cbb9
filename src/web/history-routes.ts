import { Hono } from 'hono';
import { readEntries } from '../audit/history.js';
import { stringify } from '../json/values.js';
import type { Store } from '../store/store.js';

const HISTORY_PAGE = 50;

export interface HistoryRow {
  seq: number;
  time: string;
  caller: string;
  server: string;
  tool: string;
  status: string;
  by?: string;
  reason?: string;
  argumentsText: string;
  editedText?: string;
}

export function createHistoryRoutes(store: Store): Hono {
  const api = new Hono();
  api.get('/', async (c) => {
    const { search, status, before } = c.req.query();
    const entries = await readEntries(
      store,
      { kinds: ['decision'], search, status, beforeSeq: Number(before) || undefined },
      'desc',
      HISTORY_PAGE,
    );
    const rows = entries.map(
      ({
        seq,
        time,
        caller,
        server,
        tool,
        status: outcome,
        by,
        reason,
        arguments: args,
        edited,
      }): HistoryRow => ({
        ...{ seq, time, caller, server, tool, status: outcome, by, reason },
        argumentsText: stringify(args, 2),
        editedText: edited && stringify(edited, 2),
      }),
    );
    return c.json({ rows, more: rows.length === HISTORY_PAGE });
  });

  return api;
}
