import { useState } from 'preact/hooks';
import type { Labelled } from '../../approval/stages/conversations/stored.js';
import { messageOf } from '../../base/errors.js';
import { ErrorNote } from './error-note.js';
import { post } from './server.js';
import { SteadyButton } from './steady.js';
import { Text } from './text.js';

/** The conversations that have read untrusted text or a secret. */
export function Conversations({ conversations }: { conversations: Labelled[] }) {
  const [error, setError] = useState('');
  if (conversations.length === 0) return null;
  return (
    <section class="conversations" aria-label="Conversations">
      <h2>Conversations</h2>
      <p class="quiet">
        These have read untrusted text or a secret. Forget one only when its agent no longer has that text.
      </p>
      {error && <ErrorNote>{error}</ErrorNote>}
      <ul class="rows">
        {conversations.map(({ id, caller, labels }) => (
          <li key={id} class="line">
            <div class="what">
              <code>
                <Text>{`${caller} ${id}`}</Text>
              </code>
              {labels.map(({ label, source, time }) => (
                <span key={label} class="quiet">
                  <strong>{label}</strong> since {new Date(time).toLocaleString()}, from{' '}
                  <Text code>{source}</Text>
                </span>
              ))}
            </div>
            <SteadyButton
              chord="press"
              subject={id}
              onPress={() =>
                post(`conversations/${id}/forget`).catch((thrown) => setError(messageOf(thrown)))
              }
            >
              Forget
            </SteadyButton>
          </li>
        ))}
      </ul>
    </section>
  );
}
