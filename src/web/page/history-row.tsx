import { useState } from 'preact/hooks';
import type { CallRow } from '../../store/audit/calls/rows.js';
import type { ShownField } from '../../store/audit/calls/shown.js';
import { type CallState, STATES } from '../../store/audit/calls/states.js';
import { Changes } from './changes.js';
import { Text } from './text.js';

const GLIMPSE_LENGTH = 200;

const ADVICE: Partial<Record<CallState, string>> = {
  approved: 'It runs when the assistant repeats or resumes the call.',
  failed: 'The tool or its server reported an error.',
  cancelled: 'It was called off after it was allowed, and may have done part of its work.',
  unknown: 'It was allowed, and its proxy stopped before it recorded an end. It may have run.',
  lapsed: 'Its request expired, and nothing ran.',
};

function glimpseOf(fields: ShownField[]): string {
  const texts = fields.slice(0, 10).map(({ name, text }) => `${name}: ${text.slice(0, GLIMPSE_LENGTH)}`);
  return texts
    .join(' · ')
    .slice(0, GLIMPSE_LENGTH)
    .replace(/[\t\n]/g, ' ');
}

function Fields({ title, fields }: { title: string; fields: ShownField[] }) {
  return (
    <section aria-label={title}>
      <p class="call-note">{fields.length > 0 ? title : `${title}: none`}</p>
      {fields.map(({ name, text }, index) => (
        <pre key={index} class="call-field">
          <span>
            <Text>{`${name}: `}</Text>
          </span>
          <Text>{text}</Text>
        </pre>
      ))}
    </section>
  );
}

function Note({ children: text }: { children: string | false | undefined }) {
  return text ? (
    <p class="call-note">
      <Text>{text}</Text>
    </p>
  ) : null;
}

interface Props {
  row: CallRow;
  onSearch(text: string): void;
}

function Details({ row, onSearch }: Props) {
  const { state, caller, requestId, askedBy, durationMs, grant, fields, sentFields } = row;
  const facts = [
    `Called by ${caller}.`,
    askedBy && `Asked by ${askedBy}.`,
    requestId && `Request ${requestId}.`,
    durationMs !== undefined && `It took ${durationMs.toLocaleString()} ms.`,
  ];
  return (
    <>
      <Note>{!row.failure && ADVICE[state]}</Note>
      {row.callId && <Changes callId={row.callId} state={state} />}
      <Note>{row.noUndo}</Note>
      <Note>{facts.filter(Boolean).join(' ')}</Note>
      {grant && (
        <>
          <Note>{`${grant.madeHere ? 'Remembered as grant' : 'Grant'} ${grant.id}${grant.scope ? `, for ${grant.scope}` : ''}.`}</Note>
          <button type="button" onClick={() => onSearch(grant.id)}>
            Show this grant's calls
          </button>
        </>
      )}
      <Fields title={sentFields ? 'Arguments, as edited' : 'Arguments'} fields={fields} />
      {sentFields && <Fields title="As the assistant sent them" fields={sentFields} />}
    </>
  );
}

export function HistoryRow({ row, onSearch }: Props) {
  const { state, time, server, tool, fields, decision, grant, failure } = row;
  const author = grant?.grantedBy && !grant.madeHere ? `, made by ${grant.grantedBy}` : '';
  const [open, setOpen] = useState(false);
  return (
    <details class="call" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code>
          <Text>{`${server}/${tool}`}</Text>
        </code>
        <strong class="call-state" data-state={state}>
          {STATES[state].words}
        </strong>
        <time dateTime={time}>
          {new Date(time).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'medium' })}
        </time>
        <span class="call-glimpse">
          <Text>{glimpseOf(fields)}</Text>
        </span>
        <span class="call-decision">
          <Text>{decision + author}</Text>
        </span>
        {failure && (
          <span class="call-failure">
            <Text>{failure}</Text>
          </span>
        )}
      </summary>
      {open && <Details row={row} onSearch={onSearch} />}
    </details>
  );
}
