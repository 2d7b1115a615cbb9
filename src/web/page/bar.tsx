import { CHORDS } from './keys.js';
import { Selection } from './selection.js';
import type { Work } from './work.js';

const KEYS = {
  [CHORDS.allow]: 'allow',
  [CHORDS.deny]: 'deny',
  [CHORDS.edit]: 'edit',
  j: 'next',
  k: 'back',
  r: 'reason',
  g: 'remember',
  x: 'select',
  c: 'clear finished',
};

/** Always in view: a lost connection, why an input did nothing, the selection, and the keys. */
export function Bar({ work, showsCards, lost }: { work: Work; showsCards: boolean; lost: boolean }) {
  const { message, stopped, selection, entries } = work;
  return (
    <footer class="bar">
      <div role="status">
        {lost && (
          <p class="lost">
            <strong>Not connected.</strong> The page comes back when a proxy or{' '}
            <code>mcp-approval-proxy inbox</code> runs, and reaches its store.
          </p>
        )}
        {message && (
          <p class="message">
            {message} {stopped && <strong>Keys are stopped until you press Esc or click.</strong>}
          </p>
        )}
      </div>
      {showsCards && selection.length > 0 && <Selection work={work} />}
      {showsCards && entries.length > 0 && (
        <p class="keys">
          {Object.entries(KEYS).map(([key, action]) => (
            <span key={key}>
              <kbd>{key}</kbd> {action}
            </span>
          ))}
        </p>
      )}
    </footer>
  );
}
