// A process of format 1 checks the format only as it starts. Left running, it would judge calls by rules that lack
// the newer keys, and answer or weaken requests that it cannot read. So the store refuses its writes, which it tells
// by a column that only later code sets. It records each call before it runs, so it then runs none.

/** In a fenced table: how often the row was written since format 2. */
export interface Fenced {
  writes: number;
}

/** What a new row of a fenced table must have. An update of a fenced column must raise it. */
export const FIRST_WRITE: Fenced = { writes: 1 };

/** The old process shows it after "the store is not available: ". */
const REFUSAL = 'a newer release has upgraded it. Restart this proxy, or the client that started it.';

const INSERT = { name: 'insert', event: 'insert', isOld: 'new.writes = 0' };
const updateOf = (columns: string) => ({
  name: 'update',
  event: `update of ${columns}`,
  isOld: 'new.writes = old.writes',
});

/** Changes to grants, tokens and accepted pins are recorded in the same transaction, so the chain fences them too. */
const FENCES = {
  audit_chain: [updateOf('head_seq')],
  requests: [INSERT, updateOf('status, payload')],
  pins: [INSERT],
  usage: [INSERT],
};

/** Part of migration 2, so it never changes once that is released. */
export function fenceOutFormatOne(dialect: 'sqlite' | 'postgres'): string[] {
  const refuser = `create function refuse_older_release() returns trigger language plpgsql
    as $$ begin raise exception '${REFUSAL}'; end $$`;
  const refuse =
    dialect === 'sqlite'
      ? `begin select raise(abort, '${REFUSAL}'); end`
      : 'execute function refuse_older_release()';
  const fences = Object.entries(FENCES).flatMap(([table, writes]) => [
    `alter table ${table} add column writes bigint not null default 0`,
    ...writes.map(
      ({ name, event, isOld }) =>
        `create trigger ${table}_${name}_fence before ${event} on ${table} for each row when (${isOld}) ${refuse}`,
    ),
  ]);
  return dialect === 'sqlite' ? fences : [refuser, ...fences];
}
