import { useState } from 'preact/hooks';
import { ALL_STATES, STATES } from '../../store/audit/calls/states.js';
import { ErrorNote } from './error-note.js';
import { HistoryRow } from './history-row.js';
import { useHistory } from './use-history.js';

/** `search` is what the search box starts with, such as a grant's id. */
export function History({ search = '' }: { search?: string }) {
  const [filter, setFilter] = useState({ search, kind: '' });
  const [pages, setPages] = useState(1);
  const { found, error } = useHistory(
    `${new URLSearchParams({ search: filter.search })}&${filter.kind}`,
    pages,
  );
  const change = (changes: Partial<typeof filter>) => {
    setFilter({ ...filter, ...changes });
    setPages(1);
  };

  return (
    <>
      <div class="filters history-filters">
        <input
          type="search"
          aria-label="Search the history"
          placeholder="Search calls, people, reasons"
          value={filter.search}
          onInput={(event) => change({ search: event.currentTarget.value })}
        />
        <select
          aria-label="Status"
          value={filter.kind}
          onChange={(event) => change({ kind: event.currentTarget.value })}
        >
          <option value="">any status</option>
          <option value="status=approved">all allowed</option>
          <option value="status=denied">all denied</option>
          {ALL_STATES.map((state) => (
            <option key={state} value={`state=${state}`}>
              {STATES[state].words}
            </option>
          ))}
        </select>
      </div>
      {error && <ErrorNote>{`This list is not up to date: ${error}`}</ErrorNote>}
      {found?.indexed !== undefined && (
        <p class="call-note" role="status">
          Older calls are still being read ({Math.floor(found.indexed * 100)}%), so some may be missing here.
        </p>
      )}
      {found?.rows.length === 0 && <p class="empty">No calls found.</p>}
      <ul class="rows">
        {found?.rows.map((row) => (
          <li key={row.id}>
            <HistoryRow row={row} onSearch={(text) => change({ search: text, kind: '' })} />
          </li>
        ))}
      </ul>
      {found?.more && (
        <button type="button" class="more" onClick={() => setPages(pages + 1)}>
          Show older
        </button>
      )}
    </>
  );
}
