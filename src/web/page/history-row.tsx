import { useState } from 'preact/hooks';
import { plural } from '../../base/text/visible.js';
import type { ShownField } from '../../store/audit/calls/shown.js';
import { type CallState, STATES } from '../../store/audit/calls/states.js';
import type { HistoryRow as Row } from '../history-routes.js';
import { glimpseOf } from '../history-words.js';
import { Changes } from './changes.js';
import { nameOf, pathIn } from './file-line.js';
import { go } from './route.js';
import { Paragraph, Text } from './text.js';

const ADVICE: Partial<Record<CallState, string>> = {
  approved: 'It runs when the assistant repeats or resumes the call.',
  failed: 'The tool or its server reported an error.',
  cancelled: 'It was called off after it was allowed, and may have done part of its work.',
  unknown: 'It was allowed, and its proxy stopped before it recorded an end. It may have run.',
  lapsed: 'Its request expired, and nothing ran.',
};

/** What it did: the files that it changed, or else what it was seen to do. */
function leadOf({ files = [], changedFiles, summary, cameTo }: Row, project?: string): string | undefined {
  if (cameTo === 'refused')
    return summary && `Not run: ${summary.charAt(0).toLowerCase()}${summary.slice(1)}`;
  if (!changedFiles || cameTo === 'send') return summary;
  if (files.length === 0) return `Changed ${plural(changedFiles, 'file')}`;
  const named = (file: string) => (project ? pathIn(project, file) : nameOf(file));
  const phrases = files.map(({ fate, path, from }, at) => {
    const verb = at === 0 ? `${fate} ` : fate === files[at - 1]?.fate ? '' : `${fate.toLowerCase()} `;
    return `${verb}${from ? `${named(from)} to ` : ''}${named(path)}`;
  });
  const more =
    changedFiles - files.reduce((sum, { fate, files = 1 }) => sum + files * (fate === 'Moved' ? 2 : 1), 0);
  return phrases.join(', ') + (more > 0 ? ` and ${more} more` : '');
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

interface Props {
  row: Row;
  project?: string;
  onToggle?(isOpen: boolean): void;
}

function Details({ row, project }: Props) {
  const { state, caller, requestId, askedBy, durationMs, grant, fields, sentFields } = row;
  const facts = [
    row.cameTo !== 'undo' && `Called by ${caller}.`,
    askedBy && `Asked by ${askedBy}.`,
    requestId && `Request ${requestId}.`,
    durationMs !== undefined && `It took ${durationMs.toLocaleString()} ms.`,
  ];
  return (
    <>
      <Paragraph class="call-note">{!row.failure && ADVICE[state]}</Paragraph>
      {row.changeId && <Changes row={row} project={project} />}
      <Paragraph class="call-note">{row.noUndo}</Paragraph>
      <Paragraph class="call-note">{facts.filter(Boolean).join(' ')}</Paragraph>
      {grant && (
        <>
          <Paragraph class="call-note">{`${grant.madeHere ? 'Remembered as grant' : 'Grant'} ${grant.id}${grant.scope ? `, for ${grant.scope}` : ''}.`}</Paragraph>
          <button type="button" onClick={() => go({ tab: 'History', search: grant.id })}>
            Show this grant's calls
          </button>
        </>
      )}
      {row.cameTo !== 'undo' && (
        <Fields title={sentFields ? 'Arguments, as edited' : 'Arguments'} fields={fields} />
      )}
      {sentFields && <Fields title="As the assistant sent them" fields={sentFields} />}
    </>
  );
}

export function HistoryRow({ row, project, onToggle }: Props) {
  const { state, time, server, tool, fields, decision, grant, failure, undone } = row;
  const author = grant?.grantedBy && !grant.madeHere ? `, made by ${grant.grantedBy}` : '';
  const [open, setOpen] = useState(false);
  const lead = leadOf(row, project);
  const name = server && `${server}/${tool}`;
  const toggle = (isOpen: boolean) => {
    setOpen(isOpen);
    onToggle?.(isOpen);
  };
  return (
    <details class="call" onToggle={(event) => toggle(event.currentTarget.open)}>
      <summary>
        <span class="call-lead">
          {lead ? (
            <Text code>{lead}</Text>
          ) : (
            <code>
              <Text>{name}</Text>
            </code>
          )}
        </span>
        <strong class="call-state" data-state={undone ? 'undone' : state}>
          {undone ?? STATES[state].words}
        </strong>
        <time dateTime={time}>
          {new Date(time).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'medium' })}
        </time>
        <span class="call-glimpse">
          {lead && name && (
            <>
              <code>
                <Text>{name}</Text>
              </code>{' '}
            </>
          )}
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
      {open && <Details row={row} project={project} />}
    </details>
  );
}
