import { useEffect, useState } from 'preact/hooks';
import type { FileView } from '../../approval/stages/undo/views.js';
import { messageOf } from '../../base/errors.js';
import { plural } from '../../base/text/visible.js';
import type { ChangeView, UndoOrder, UndoResult } from '../undo-routes.js';
import { Diff } from './diff.js';
import { ErrorNote } from './error-note.js';
import { Fold } from './fold.js';
import { get, post } from './server.js';
import { Text } from './text.js';

const FOLD_AT = 5;

/** Other open rows may have been undone along with this one. */
const undoings = new EventTarget();

function File({ path, fate, diff, note }: FileView) {
  return (
    <figure>
      <figcaption>
        {fate} <Text code>{path}</Text>
      </figcaption>
      {note && (
        <p class="call-note">
          <Text>{note}</Text>
        </p>
      )}
      {diff && <Diff text={diff} />}
    </figure>
  );
}

/** What a call did to files, and the means to take it back. `state` is the call's, so that its end is followed. */
export function Changes({ callId, state }: { callId: string; state: string }) {
  const [view, setView] = useState<ChangeView | null>();
  const [result, setResult] = useState<UndoResult & Partial<UndoOrder>>({});
  const [busy, setBusy] = useState(false);
  const route = `changes/${encodeURIComponent(callId)}`;
  const fail = (error: unknown) => ({ refusal: messageOf(error) });
  useEffect(() => {
    const load = () => get<ChangeView | null>(route).then(setView, (error) => setResult(fail(error)));
    load();
    undoings.addEventListener('undone', load);
    return () => undoings.removeEventListener('undone', load);
  }, [route, state]);

  async function order(wish: UndoOrder): Promise<void> {
    setBusy(true);
    setResult({ ...wish, ...(await post<UndoResult>(route, wish).catch(fail)) });
    setBusy(false);
    undoings.dispatchEvent(new Event('undone'));
  }
  const button = (label: string, wish: UndoOrder) => (
    <button key={label} type="button" disabled={busy} onClick={() => order(wish)}>
      {label}
    </button>
  );
  const refusal = result.refusal && <ErrorNote>{result.refusal}</ErrorNote>;
  if (!view || view.files.length === 0) return refusal || null;

  const { files, ended, isUndone, counts } = view;
  const show = (some: FileView[]) => some.map((file) => <File key={file.path} {...file} />);
  return (
    <section aria-label="Changed files" class="call-changes">
      {!ended && <p class="call-note">Its end was not seen, so this may show later work too.</p>}
      {show(files.slice(0, FOLD_AT))}
      {files.length > FOLD_AT && (
        <Fold label={plural(files.length - FOLD_AT, 'more file')}>{() => show(files.slice(FOLD_AT))}</Fold>
      )}
      <div class="call-undo">
        <strong role="status">{isUndone && 'Undone'}</strong>
        {isUndone
          ? button(counts.redo > 1 ? `Redo ${counts.redo} calls` : 'Redo', { scope: 'redo' })
          : button('Undo', { scope: 'call' })}
        {counts.conversation > (isUndone ? 0 : 1) &&
          button(`Undo the conversation (${plural(counts.conversation, 'call')})`, { scope: 'conversation' })}
        {result.unsure && result.scope && button('Undo anyway', { scope: result.scope, force: true })}
      </div>
      {refusal}
    </section>
  );
}
