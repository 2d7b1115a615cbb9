import { answer } from './answer.js';
import { CHORDS } from './keys.js';
import { SteadyButton } from './steady.js';
import { dispatch } from './use-work.js';
import { canAnswer, idsOf, selectedIn, type Work } from './work.js';

const KEYS = {
  [CHORDS.allow]: 'allow',
  [CHORDS.deny]: 'deny',
  j: 'next',
  k: 'back',
  r: 'reason',
  e: 'edit',
  g: 'remember',
  x: 'select',
  c: 'clear finished',
};

function Selection({ work }: { work: Work }) {
  const selected = selectedIn(work);
  const subject = work.selection.join();
  return (
    <section class="bulk" aria-label="Selected requests">
      <button
        type="button"
        onClick={() => dispatch({ type: 'select', ids: idsOf(work.entries.filter(canAnswer)) })}
      >
        Select all shown
      </button>
      <button type="button" onClick={() => dispatch({ type: 'select', ids: [] })}>
        Clear
      </button>
      <SteadyButton chord="allow" subject={subject} onPress={() => answer(selected, true)}>
        Allow {selected.length} selected
      </SteadyButton>
      <SteadyButton chord="deny" subject={subject} onPress={() => answer(selected, false)}>
        Deny {selected.length} selected
      </SteadyButton>
    </section>
  );
}

/** Always in view: why an input did nothing, the selection, and the keys. */
export function Bar({ work, showsCards }: { work: Work; showsCards: boolean }) {
  const { message, stopped, selection, entries } = work;
  return (
    <footer class="bar">
      <div role="status">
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
