import { useRef, useState } from 'preact/hooks';
import { messageOf } from '../../errors.js';
import { Actions } from './actions.js';
import { Arguments } from './arguments.js';
import { post } from './server.js';
import { Diff, Text, TimeLeft } from './text.js';
import type { Item } from './use-inbox.js';
import { useSteady } from './use-steady.js';

interface Props {
  item: Item;
  skew: number;
  current: boolean;
  selected: boolean;
  onSelect(selected: boolean): void;
  onAnswered(): void;
}

export function RequestCard({ item, skew, current, selected, onSelect, onAnswered }: Props) {
  const { id, card, quorum } = item;
  const footer = useRef<HTMLElement>(null);
  const steady = useSteady(footer, `${item.version} ${item.status} ${current}`);
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState('');
  const open = item.status === 'open';

  async function act(action: string, body?: object): Promise<boolean> {
    setBusy(true);
    setError('');
    try {
      await post(`requests/${id}/${action}`, body);
      onAnswered();
      return true;
    } catch (thrown) {
      setError(messageOf(thrown));
      return false;
    } finally {
      setBusy(false);
    }
  }

  return (
    <article
      data-id={id}
      class={open ? 'card' : 'card approved'}
      aria-current={current}
      aria-labelledby={`title-${id}`}
    >
      <header>
        {open && !item.objection && (
          <input
            type="checkbox"
            data-key="x"
            aria-label="Select"
            checked={selected}
            onChange={(event) => onSelect(event.currentTarget.checked)}
          />
        )}
        <h2 id={`title-${id}`}>
          <span class="caller">
            <Text>{item.caller}</Text>
          </span>{' '}
          wants to call{' '}
          <code>
            <span class="server">
              <Text>{`${item.server}/`}</Text>
            </span>
            <Text>{item.tool}</Text>
          </code>
        </h2>
        <TimeLeft until={item.expiresAt - skew} />
      </header>
      <p class="why">
        <Text>{item.reason}</Text>
        {item.edited && <strong> The arguments were edited.</strong>}
      </p>
      {card.opinion && (
        <p class="note">
          <Text>{`The model ${card.opinion.model} says ${card.opinion.decision}: ${card.opinion.reason}`}</Text>
        </p>
      )}
      {card.change && (
        <figure class="changed">
          <figcaption>This tool's definition changed</figcaption>
          <Diff text={card.change} />
        </figure>
      )}
      <Arguments card={card} />
      {item.description && (
        <details>
          <summary>What the server says of this tool</summary>
          <p class="quiet">
            <Text>{item.description}</Text>
          </p>
        </details>
      )}
      {quorum && (
        <p class="note">
          <Text>{`Needs ${quorum.needs}. ${quorum.allowedBy.length > 0 ? `Allowed by ${quorum.allowedBy.join(', ')}.` : 'Nobody has allowed it yet.'}`}</Text>
        </p>
      )}
      <footer ref={footer}>
        {open && item.objection && <p class="quiet">{item.objection}</p>}
        {open && !item.objection && (
          <Actions
            item={item}
            ready={steady && !busy}
            answer={(choice) => act('answer', { ...choice, revision: item.revision })}
          />
        )}
        {!open && (
          <div class="actions">
            <strong>Allowed. Tell your assistant to continue.</strong>
            <button type="button" disabled={!steady || busy} onClick={() => act('withdraw')}>
              Withdraw
            </button>
          </div>
        )}
        {error && (
          <p class="error" role="alert">
            <Text>{error}</Text>
          </p>
        )}
      </footer>
    </article>
  );
}
