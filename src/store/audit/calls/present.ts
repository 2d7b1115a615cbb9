import { clock } from '../../../base/time.js';
import { runningInClients } from '../../hook-calls.js';
import { LEASE_MS, leasedAmong } from '../../leases.js';
import type { Database, RequestRow } from '../../tables.js';
import { MAY_BE } from './states.js';
import { type Standing, type Story, standingOf } from './story.js';

type Request = Pick<RequestRow, 'status' | 'expires_at'>;

function ofRequest(recorded: Standing, request: Request | undefined, isLeased: boolean): Standing {
  if (!request || request.status === 'spent') return { ...recorded, state: isLeased ? 'running' : 'stopped' };
  // Its denial was recorded a moment ago, and is read next time.
  if (request.status === 'denied') return recorded;
  if (request.expires_at <= clock.now()) return { ...recorded, state: 'lapsed' };
  return request.status === 'open' ? { state: 'waiting' } : { ...recorded, state: 'approved' };
}

/** How calls stand now. The record is silent on what has not ended, and on a proxy that was killed. */
export async function presentOf(db: Database, stories: Story[]): Promise<(story: Story) => Standing> {
  const open = stories.filter((story) => MAY_BE[standingOf(story).state]);
  if (open.length === 0) return standingOf;
  const requestIds = open.map(({ requestId = '' }) => requestId);
  const rows = await db
    .selectFrom('requests')
    .select(['id', 'status', 'expires_at'])
    .where('id', 'in', requestIds)
    .execute();
  const requests = new Map(rows.map((row) => [row.id, row]));
  const callIds = open.map(({ decision }) => decision?.id ?? '');
  const leased = await leasedAmong(db, [...requestIds, ...callIds]);
  const inClients = await runningInClients(db, callIds);

  return (story) => {
    const recorded = standingOf(story);
    const { requestId = '', first, decision = first, end = decision } = story;
    if (!MAY_BE[recorded.state]) return recorded;
    if (recorded.state !== 'running')
      return ofRequest(recorded, requests.get(requestId), leased.has(requestId));
    const isAlive =
      leased.has(decision.id) || inClients.has(decision.id) || clock.now() - Date.parse(end.time) < LEASE_MS;
    return isAlive ? recorded : { ...recorded, state: 'unknown' };
  };
}
