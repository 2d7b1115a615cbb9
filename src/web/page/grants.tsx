import { messageOf } from '../../errors.js';
import { post } from './server.js';
import { Text, TimeLeft } from './text.js';
import type { Inbox } from './use-inbox.js';

export function Grants({
  inbox: { grants, skew },
  onError,
}: {
  inbox: Inbox;
  onError(message: string): void;
}) {
  if (grants.length === 0) {
    return (
      <div class="empty">
        <h2>Nothing is remembered</h2>
        <p>Choose a scope beside Allow, and matching calls run without asking for a while.</p>
      </div>
    );
  }
  return (
    <ul class="rows">
      {grants.map(({ id, caller, server, tool, scope, expiresAt }) => (
        <li key={id} class="line">
          <span class="what">
            <code>
              <Text>{`${server}/${tool}`}</Text>
            </code>
            <span class="quiet">
              <Text>{`For ${caller}, with ${scope}`}</Text>
            </span>
          </span>
          {expiresAt ? (
            <TimeLeft until={Date.parse(expiresAt) - skew} />
          ) : (
            <span class="left">until revoked</span>
          )}
          <button
            type="button"
            onClick={() => post(`grants/${id}/revoke`).catch((error) => onError(messageOf(error)))}
          >
            Revoke
          </button>
        </li>
      ))}
    </ul>
  );
}
