import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { ListName, Summary } from '../../approval/summary.js';
import { plural } from '../../base/text/visible.js';
import { EXPIRED, LIST_TITLES } from '../history-words.js';
import { Calls } from './calls.js';
import { Files } from './changes.js';
import { ErrorNote } from './error-note.js';
import { Fold } from './fold.js';
import { HistoryRow } from './history-row.js';
import { addressOf, go } from './route.js';
import { get } from './server.js';
import { SteadyButton } from './steady.js';
import { Highlights, Outcome, titleOf } from './talks.js';
import { Paragraph, Text } from './text.js';
import { UndoDialog } from './undo-dialog.js';
import { useHistory } from './use-history.js';

const FOLD_AT = 3;

function Section({
  title,
  action,
  children,
}: {
  title: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section aria-label={title} class="told">
      <header>
        <h3>{title}</h3>
        {action}
      </header>
      {children}
    </section>
  );
}

function List({ summary, name }: { summary: Summary; name: ListName }) {
  const { counts, project } = summary;
  const rows = summary[name];
  const show = (from: number, to?: number) => (
    <ul class="rows">
      {rows.slice(from, to).map((row) => (
        <li key={row.id}>
          <HistoryRow row={row} project={project} />
        </li>
      ))}
    </ul>
  );
  if (rows.length === 0) return null;
  return (
    <Section title={LIST_TITLES[name]}>
      {show(0, FOLD_AT)}
      {rows.length > FOLD_AT && (
        <Fold label={plural(rows.length - FOLD_AT, 'more call')}>{() => show(FOLD_AT)}</Fold>
      )}
      {counts[name] > rows.length && (
        <p class="call-note">The other {counts[name] - rows.length} are among the calls below.</p>
      )}
    </Section>
  );
}

/** What one conversation did, with its calls beneath. */
export function ConversationSummary({ id, hasReads }: { id: string; hasReads: boolean }) {
  const query = String(new URLSearchParams({ conversation: id }));
  const { found: summary, error } = useHistory(() => get<Summary>(`history/summary?${query}`), [query]);
  const [isUndoing, setUndoing] = useState(false);
  const back = <a href={addressOf({ tab: 'History' })}>‹ All conversations</a>;
  if (!summary)
    return (
      <>
        {back}
        {error && <ErrorNote>{error}</ErrorNote>}
      </>
    );

  const { files = [], packages = [], alerts = [], project, counts, hasExpired } = summary;
  const undo = (
    <SteadyButton subject={id} onPress={() => setUndoing(true)}>
      Undo the conversation…
    </SteadyButton>
  );
  const reads = counts.reads > 0 && (
    <button
      type="button"
      onClick={() => go({ tab: 'History', conversation: id, reads: hasReads ? '' : '1' }, true)}
    >
      {hasReads ? 'Hide' : 'Show'} {plural(counts.reads, 'read')}
    </button>
  );
  return (
    <>
      {back}
      {error && <ErrorNote>{error}</ErrorNote>}
      <div class="talk">
        <h2 title={project}>
          <Text>{titleOf(summary)}</Text>
        </h2>
        <Outcome summary={summary} />
        <Highlights summary={summary} hasFiles={false} />
      </div>
      {[...alerts, ...(hasExpired ? [EXPIRED] : [])].map((text) => (
        <Paragraph key={text} class="note">
          {text}
        </Paragraph>
      ))}
      {files.length > 0 && (
        <Section title="Files" action={undo}>
          <Files files={files} project={project} opens={0} />
        </Section>
      )}
      {summary.notes?.map((text) => (
        <Paragraph key={text} class="call-note">
          {text}
        </Paragraph>
      ))}
      {packages.length > 0 && (
        <Section title="Packages added">
          <code>
            <Text code>{packages.join(', ')}</Text>
          </code>
        </Section>
      )}
      {(Object.keys(LIST_TITLES) as ListName[]).map((name) => (
        <List key={name} summary={summary} name={name} />
      ))}
      <Section title="Calls" action={reads}>
        <Calls query={hasReads ? `${query}&reads=1` : query} project={project} />
      </Section>
      {isUndoing && <UndoDialog order={{ conversation: id }} onClose={() => setUndoing(false)} />}
    </>
  );
}
