import { useState } from 'preact/hooks';
import type { FileView } from '../../approval/stages/undo/views.js';
import { plural } from '../../base/text/visible.js';
import type { HistoryRow } from '../history-routes.js';
import { EXPIRED } from '../history-words.js';
import type { ChangeView } from '../undo-routes.js';
import { Diff } from './diff.js';
import { ErrorNote } from './error-note.js';
import { FileLine } from './file-line.js';
import { Fold } from './fold.js';
import { get } from './server.js';
import { SteadyButton } from './steady.js';
import { Paragraph } from './text.js';
import { UndoDialog } from './undo-dialog.js';
import { useHistory } from './use-history.js';

const FOLD_AT = 10;

function File({ file, project, startsOpen }: { file: FileView; project?: string; startsOpen: boolean }) {
  const { diff, note } = file;
  const [isOpen, setOpen] = useState(startsOpen);
  const line = <FileLine file={file} project={project} />;
  if (!diff && !note) return <div class="file">{line}</div>;
  return (
    <details class="file" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{line}</summary>
      <Paragraph class="call-note">{note}</Paragraph>
      {isOpen && diff && <Diff text={diff} />}
    </details>
  );
}

/** The first `opens` of them show their diffs at once. */
export function Files({ files, project, opens }: { files: FileView[]; project?: string; opens: number }) {
  const show = (from: number, to?: number) =>
    files
      .slice(from, to)
      .map((file, at) => (
        <File key={file.path} file={file} project={project} startsOpen={from + at < opens} />
      ));
  return (
    <div class="files">
      {show(0, FOLD_AT)}
      {files.length > FOLD_AT && (
        <Fold label={plural(files.length - FOLD_AT, 'more file')}>{() => show(FOLD_AT)}</Fold>
      )}
    </div>
  );
}

/** What a call did to files, and the means to take it back. */
export function Changes({ row, project }: { row: HistoryRow; project?: string }) {
  const { changeId = '' } = row;
  const { found: view, error } = useHistory(() => get<ChangeView | null>(`changes/${changeId}`), [changeId]);
  const [undoing, setUndoing] = useState<string>();
  if (error) return <ErrorNote>{error}</ErrorNote>;
  if (view === null && row.hasExpired) return <p class="call-note">{EXPIRED}</p>;
  if (!view || view.files.length === 0) return null;

  const { files, ended, standing, others, undoneBy, isUnfinished } = view;
  const button = (label: string, id: string) => (
    <SteadyButton key={label} subject={id + standing} onPress={() => setUndoing(id)}>
      {label}
    </SteadyButton>
  );
  const verb = isUnfinished ? 'Finish…' : row.cameTo === 'undo' ? 'Take this undo back…' : 'Undo…';
  return (
    <section aria-label="Changed files">
      {!ended && <p class="call-note">Its end was not seen, so this may show later work too.</p>}
      {others > 0 && (
        <p class="call-note">
          {plural(others, 'other call')} changed the same files at the same time, so they are shown and undone
          together.
        </p>
      )}
      <Files files={files} project={project} opens={5} />
      <div class="call-undo">
        {standing !== 'undone' && button(verb, changeId)}
        {undoneBy && button('Redo…', undoneBy)}
      </div>
      {undoing && (
        <UndoDialog
          order={{ ids: [undoing] }}
          isRedo={undoing !== changeId}
          onClose={() => setUndoing(undefined)}
        />
      )}
    </section>
  );
}
