import { useEffect, useState } from 'preact/hooks';
import type { CallRow as HistoryRow } from '../../audit/calls/rows.js';
import { messageOf } from '../../errors.js';
import { get } from './server.js';
import { Text } from './text.js';

const TYPING_MS = 200;

interface Page {
  rows: HistoryRow[];
  more: boolean;
}

function Row({ time, caller, server, tool, status, by, reason, argumentsText, editedText }: HistoryRow) {
  return (
    <details>
      <summary class="line">
        <span class={`status ${status}`}>{status === 'approved' ? 'allowed' : status}</span>
        <span class="what">
          <code>
            <Text>{`${server}/${tool}`}</Text>
          </code>
          <span class="quiet glimpse">
            <Text>{argumentsText.slice(1, 200).replace(/\s+/g, ' ').replace(/\}$/, '')}</Text>
          </span>
        </span>
        <time class="left" dateTime={time}>
          {new Date(time).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'medium' })}
        </time>
      </summary>
      <p class="why">
        <Text>{`Called by ${caller}. Decided by ${by}. ${reason ?? ''}`}</Text>
      </p>
      <pre class="block">
        <Text>{editedText ? `${argumentsText}\n\nEdited to:\n${editedText}` : argumentsText}</Text>
      </pre>
    </details>
  );
}

export function History({ onError }: { onError(message: string): void }) {
  const [search, setSearch] = useState('');
  const [status, setStatus] = useState('');
  const [page, setPage] = useState<Page>();
  const query = `history?${new URLSearchParams({ search, status })}`;
  const failed = (error: unknown) => onError(messageOf(error));
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(
      () => get<Page>(query).then((found) => wanted && setPage(found), failed),
      search ? TYPING_MS : 0,
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [query]);
  const older = ({ rows }: Page) =>
    get<Page>(`${query}&before=${rows.at(-1)?.seq}`).then(
      (next) => setPage({ ...next, rows: [...rows, ...next.rows] }),
      failed,
    );

  return (
    <>
      <div class="filters">
        <input
          type="search"
          aria-label="Search the history"
          placeholder="Search tools, arguments, callers"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <select aria-label="Status" value={status} onChange={(event) => setStatus(event.currentTarget.value)}>
          <option value="">any status</option>
          <option value="approved">allowed</option>
          <option value="denied">denied</option>
          <option value="pending">pending</option>
          <option value="expired">expired</option>
        </select>
      </div>
      {page?.rows.length === 0 && <p class="empty">No calls found.</p>}
      <ul class="rows">
        {page?.rows.map((row) => (
          <li key={row.seq}>
            <Row {...row} />
          </li>
        ))}
      </ul>
      {page?.more && (
        <button type="button" class="more" onClick={() => older(page)}>
          Show older
        </button>
      )}
    </>
  );
}
