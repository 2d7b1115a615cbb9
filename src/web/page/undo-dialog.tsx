import { useEffect, useRef, useState } from 'preact/hooks';
import type { Outlined } from '../../approval/stages/undo/outline.js';
import { messageOf } from '../../base/errors.js';
import { plural } from '../../base/text/visible.js';
import { UNDO_VERBS } from '../history-words.js';
import type { UndoOrder, UndoPlanView } from '../undo-routes.js';
import { ErrorNote } from './error-note.js';
import { FileLine, pathIn } from './file-line.js';
import { post } from './server.js';
import { SteadyButton } from './steady.js';
import { Paragraph, Text } from './text.js';
import { undoings } from './use-history.js';

const MAX_LINES = 500;

interface Props {
  order: UndoOrder;
  isRedo?: boolean;
  onClose(): void;
}

const placesOf = ({ path, from }: Outlined) => (from ? [path, from] : [path]);

/** Shows what an undo would do, lets files be left out, and carries out just that. */
export function UndoDialog({ order: first, isRedo, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [ids, setIds] = useState(first.ids ?? []);
  const [out, setOut] = useState<Outlined[]>([]);
  const [force, setForce] = useState<string[]>([]);
  const [shown, setShown] = useState<{ plan: UndoPlanView; order: string }>();
  const [error, setError] = useState('');
  const [tries, setTries] = useState(0);
  const [isBusy, setBusy] = useState(false);
  const order = { ...first, ids, force, except: out.flatMap(placesOf) };
  const wanted = JSON.stringify([order, tries]);
  useEffect(() => dialog.current?.showModal(), []);
  useEffect(() => {
    let isWanted = true;
    post<UndoPlanView>('changes', order).then(
      (plan) => isWanted && setShown({ plan, order: wanted }),
      (thrown) => setError(messageOf(thrown)),
    );
    return () => {
      isWanted = false;
    };
  }, [wanted]);

  async function carryOut(stamp: string): Promise<void> {
    setBusy(true);
    try {
      await post('changes', { ...order, stamp });
      dialog.current?.close();
    } catch (thrown) {
      setError(messageOf(thrown));
      setTries(tries + 1);
    }
    setBusy(false);
    undoings.dispatchEvent(new Event('undone'));
  }

  const { files = [], left = [], notes = [], project, stamp = '' } = shown?.plan ?? {};
  const isOut = (file: Outlined) => out.some(({ path }) => path === file.path);
  const lines = [...files.filter((file) => !isOut(file)), ...out].sort((a, b) => (a.path < b.path ? -1 : 1));
  const toggle = (file: Outlined) =>
    setOut(isOut(file) ? out.filter(({ path }) => path !== file.path) : [...out, file]);
  const staying = left.filter(({ reason }) => reason !== 'chosen');
  const count = files.reduce((sum, { files = 1 }) => sum + files, 0);
  const verb = isRedo ? 'Redo' : 'Undo';
  return (
    <dialog ref={dialog} class="plan" aria-labelledby="undo-title" onClose={onClose}>
      <h2 id="undo-title">{first.conversation ? 'Undo the conversation' : verb}</h2>
      {error && <ErrorNote>{error}</ErrorNote>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div class="plan-lines" tabIndex={0}>
        {!shown && !error && <p class="quiet">Working it out…</p>}
        {shown && lines.length === 0 && <p>No file can be put back.</p>}
        {staying.length > 0 && <h3>These stay as they are</h3>}
        {staying.slice(0, MAX_LINES).map(({ path, reason, words, later }) => (
          <p key={path} class="staying">
            <span>
              <code>
                <Text code>{pathIn(project, path)}</Text>
              </code>{' '}
              <span class="quiet">
                {words}
                {later && ', by a later call'}.
              </span>
            </span>
            {later && (
              <button type="button" onClick={() => setIds([...ids, later])}>
                Undo that call too
              </button>
            )}
            {reason === 'unsure' && (
              <button type="button" onClick={() => setForce([...force, path])}>
                Restore it anyway
              </button>
            )}
          </p>
        ))}
        {staying.length > 0 && lines.length > 0 && <h3>These go back</h3>}
        {lines.slice(0, MAX_LINES).map((file) => (
          <label key={file.path} class="choice">
            <input type="checkbox" checked={!isOut(file)} onChange={() => toggle(file)} />
            <FileLine file={file} project={project} verb={UNDO_VERBS[file.fate]} />
          </label>
        ))}
        {Math.max(lines.length, staying.length) > MAX_LINES && (
          <p class="quiet">Each list shows its first {MAX_LINES} files.</p>
        )}
        {notes.map((note) => (
          <Paragraph key={note} class="call-note">
            {note}
          </Paragraph>
        ))}
      </div>
      <div class="group">
        {count > 0 && (
          <SteadyButton
            isPrimary
            subject={stamp}
            disabled={isBusy || shown?.order !== wanted}
            onPress={() => carryOut(stamp)}
          >
            {verb} {plural(count, 'file')}
          </SteadyButton>
        )}
        <button type="button" onClick={() => dialog.current?.close()}>
          Cancel
        </button>
      </div>
    </dialog>
  );
}
