import { callsOfClient, type TranscriptClient } from '../../clients/transcripts.js';
import { AFTER_PREFIX } from '../../policy/verdict.js';
import { allEntries } from '../../store/audit/history.js';
import type { Store } from '../../store/store.js';
import type { Config } from '../config/load.js';
import { siteOf } from '../config/sites.js';
import type { Answered } from './asked-again.js';
import { subjectOf } from './rehearsal.js';
import { toolsAsLastSeen } from './seen-tools.js';

export async function answersInRecord(store: Store, config: Config, since = 0): Promise<Answered[]> {
  const lookUp = await toolsAsLastSeen(store);
  const labelled = new Set<string | undefined>();
  for await (const { requestId, ruleIds } of allEntries(store, { kinds: ['decision'], since }))
    if (ruleIds?.some((id) => id.startsWith(AFTER_PREFIX))) labelled.add(requestId);
  const answers = new Map<string, Answered>();
  for await (const entry of allEntries(store, { kinds: ['answer'] })) {
    const { server, caller, status, arguments: args = {} } = entry;
    const byPerson = entry.person || status === 'withdrawn';
    // An edit is a "no" to the call as it was sent. A refusal counts however old it is.
    const approved = status === 'approved' && !entry.edited;
    if (!byPerson || status === 'seconded' || (approved && Date.parse(entry.time) < since)) continue;
    const site = siteOf(config, server, entry.site);
    const { tool } = lookUp(server, entry.tool);
    answers.set(entry.id, {
      tool,
      descriptions: config.policy.descriptionsFor({ tool, site }),
      arguments: args,
      caller,
      site,
      approved,
      wasLabelled: labelled.has(entry.id),
    });
  }
  return [...answers.values()];
}

export async function answersOfClient(
  config: Config,
  client: TranscriptClient,
  since?: number,
): Promise<Answered[]> {
  const calls = await callsOfClient(client, since);
  return calls.map((call) => ({
    ...subjectOf(call, config),
    approved: !call.refused,
    conversation: call.conversation ?? undefined,
  }));
}
