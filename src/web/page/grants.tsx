import { useState } from 'preact/hooks';
import { messageOf } from '../../base/errors.js';
import type { Grant } from '../../inbox/requests/grants/grants.js';
import { go } from './route.js';
import { post } from './server.js';
import { SteadyButton } from './steady.js';
import { Text, TimeLeft } from './text.js';
import type { Inbox } from './use-inbox.js';

function Row({ grant, skew }: { grant: Grant; skew: number }) {
  const { id, caller, server, tool, scope, call, grantedBy, createdAt, expiresAt } = grant;
  const [error, setError] = useState('');
  const made = new Date(createdAt).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'short' });
  return (
    <li class="line">
      <span class="what">
        <code>
          <Text>{`${server}/${tool}`}</Text>
        </code>
        <span>
          <Text code>{`For ${caller}, with ${scope}${call ? `: ${call}` : ''}`}</Text>
        </span>
        <span class="quiet">
          <Text>{`Grant ${id}, made by ${grantedBy}, ${made}`}</Text>
        </span>
        {error && (
          <span class="error" role="alert">
            {error}
          </span>
        )}
      </span>
      {expiresAt ? (
        <TimeLeft until={Date.parse(expiresAt) - skew} />
      ) : (
        <span class="left">until revoked</span>
      )}
      <button type="button" onClick={() => go({ tab: 'History', search: id })}>
        Its calls
      </button>
      <SteadyButton
        subject={id}
        onPress={() => post(`grants/${id}/revoke`).catch((thrown) => setError(messageOf(thrown)))}
      >
        Revoke
      </SteadyButton>
    </li>
  );
}

export function Grants({ inbox }: { inbox: Inbox }) {
  const { grants, conversations, skew } = inbox;
  if (grants.length === 0) {
    if (conversations.length > 0) return null;
    return (
      <div class="empty">
        <h2>Nothing is remembered</h2>
        <p>Choose a scope beside Allow, and matching calls run without asking for a while.</p>
      </div>
    );
  }
  return (
    <ul class="rows">
      {grants.map((grant) => (
        <Row key={grant.id} grant={grant} skew={skew} />
      ))}
    </ul>
  );
}
