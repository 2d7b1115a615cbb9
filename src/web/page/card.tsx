import type { RequestView } from '../views.js';
import { Actions } from './actions.js';
import { Arguments, FileChange } from './arguments.js';
import { Diff } from './diff.js';
import { Editor } from './editor.js';
import { ErrorNote } from './error-note.js';
import { Findings, foundFor } from './findings.js';
import { KeyForm } from './key-form.js';
import { Result } from './result.js';
import { Paragraph, Text, TimeLeft, TimeSince } from './text.js';
import type { Inbox } from './use-inbox.js';
import { dispatch } from './use-work.js';
import { canAnswer, type Entry, isOpen, statusOf, type Work } from './work.js';

interface Props {
  entry: Entry;
  work: Work;
  inbox: Inbox;
}

function Quorum({ needs, allowedBy, unreachable }: NonNullable<RequestView['quorum']>) {
  const votes =
    allowedBy.length > 0 ? `Allowed by ${allowedBy.join(' and ')}.` : 'Nobody has allowed it yet.';
  return <Paragraph class="note">{`Needs ${needs}. ${votes} ${unreachable ?? ''}`}</Paragraph>;
}

function Question({ entry, work, inbox }: Props) {
  const { item, draft, askedAgain } = entry;
  const { card, quorum, objection, asOf } = item;
  const { found, outdated } = foundFor(entry);
  return (
    <>
      {askedAgain && isOpen(entry) && (
        <p class="note" role="alert">
          <strong>Not allowed yet.</strong> Your edit is saved, and this card now shows what it would change.
          Look at it, then allow it again.
        </p>
      )}
      <Findings entry={entry} />
      {asOf && (
        <p class="why">
          The facts on this card are <TimeSince time={Date.parse(asOf) - inbox.skew} /> old, and may have
          changed.
        </p>
      )}
      {card.change && (
        <figure class="changed">
          <figcaption>This tool's definition changed</figcaption>
          <Diff text={card.change} />
        </figure>
      )}
      {draft.edit ? <Editor entry={entry} inputs={draft.edit} /> : <Arguments card={card} />}
      {draft.edit && (
        <div class={outdated ? 'outdated' : undefined}>
          <FileChange {...found} />
        </div>
      )}
      {item.before.length > 0 && (
        <details>
          <summary>What it did before this</summary>
          {item.before.map((call, index) => (
            <p key={index} class="quiet">
              <Text code>{call}</Text>
            </p>
          ))}
        </details>
      )}
      <Paragraph class="quiet">{card.noUndo}</Paragraph>
      {item.description && (
        <details>
          <summary>What the server says of this tool</summary>
          <Paragraph class="quiet">{item.description}</Paragraph>
        </details>
      )}
      {quorum && <Quorum {...quorum} />}
      {objection ? (
        <p class="quiet">{objection}</p>
      ) : (
        <Actions entry={entry} selecting={work.selection.length > 0} />
      )}
      {objection && !inbox.approver && <KeyForm />}
    </>
  );
}

export function RequestCard(props: Props) {
  const { entry, work, inbox } = props;
  const { item, error } = entry;
  const { id } = item;
  const asks = ['open', 'sending'].includes(statusOf(entry));
  const selected = work.selection.includes(id);
  const others = work.selection.filter((other) => other !== id);
  function toggle(): void {
    dispatch({ type: 'select', ids: selected ? others : [...others, id] });
    // Its box can be in view while its call is not.
    dispatch({ type: 'mark', id });
    dispatch({ type: 'reveal' });
  }
  return (
    <article
      data-id={id}
      class={`card${asks ? '' : ' answered'}${selected ? ' selected' : ''}`}
      tabIndex={-1}
      aria-current={id === work.current}
      aria-labelledby={`title-${id}`}
      onFocusIn={() => dispatch({ type: 'mark', id })}
    >
      <header>
        {asks && !item.objection && (
          <input
            type="checkbox"
            data-control="select"
            aria-label="Select"
            disabled={!canAnswer(entry)}
            checked={selected}
            onChange={toggle}
          />
        )}
        <h2 id={`title-${id}`}>
          <span class="caller">
            <Text>{item.caller}</Text>
          </span>
          {asks ? ' wants to call ' : ' asked to call '}
          <code>
            <span class="server">
              <Text>{`${item.server}/`}</Text>
            </span>
            <Text>{item.tool}</Text>
          </code>
        </h2>
        {entry.leftAt === undefined && <TimeLeft until={item.expiresAt - inbox.skew} />}
      </header>
      {asks ? <Question {...props} /> : <Result entry={entry} />}
      {error && <ErrorNote>{error}</ErrorNote>}
    </article>
  );
}
