import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { codePointLabel, visible, visibleLine } from '../../base/text/visible.js';
import type { EditView, Faults, Input } from '../views.js';
import { post } from './server.js';
import { Text } from './text.js';
import { dispatch } from './use-work.js';
import type { Entry } from './work.js';

const TYPING_MS = 150;
const LABEL = /⟨U\+(10[\dA-F]{4}|[\dA-F]{4,5})⟩/g;

// A text box would hide invisible characters and drop carriage returns, so it holds their labels instead.
const labelled = (text: string) =>
  visible(text.replace(LABEL, (label) => codePointLabel(label) + label.slice(1)));
const unlabelled = (text: string) =>
  text.replace(LABEL, (_, hex) => String.fromCodePoint(Number.parseInt(hex, 16)));

const nameOf = (path: Input['path']) =>
  path.map((key) => (typeof key === 'number' ? key + 1 : key)).join(' › ');
const holds = ({ path }: Input, fault: Faults[number]) =>
  path.every((key, at) => String(key) === String(fault.path[at]));

function Errors({ faults, depth, id }: { faults: Faults; depth: number; id?: string }) {
  const lines = faults.map(({ path, text }) =>
    path.length > depth ? `${path.slice(depth).join('.')}: ${text}` : text,
  );
  return (
    <p id={id} class="error fault" aria-live="polite">
      <Text>{[...new Set(lines)].join(' ')}</Text>
    </p>
  );
}

interface BoxProps {
  id: string;
  input: Input;
  faults: Faults;
  onText(text: string): void;
  onRemove(): void;
}

function Box({ id, input: { path, text, json }, faults, onText, onRemove }: BoxProps) {
  function onInput(box: HTMLTextAreaElement): void {
    const typed = unlabelled(box.value);
    const caret = labelled(unlabelled(box.value.slice(0, box.selectionEnd))).length;
    if (labelled(typed) !== box.value) {
      box.value = labelled(typed);
      box.setSelectionRange(caret, caret);
    }
    onText(typed);
  }
  return (
    <div class="box">
      <label for={id}>
        <Text>{nameOf(path)}</Text>
      </label>
      {path.length === 1 && (
        <button
          type="button"
          data-chord="press"
          aria-label={`Remove ${visibleLine(nameOf(path))}`}
          onClick={onRemove}
        >
          Remove
        </button>
      )}
      <textarea
        id={id}
        spellcheck={false}
        autocapitalize="off"
        placeholder={json ? 'A number, true, false, null or other JSON' : ''}
        aria-invalid={faults.length > 0}
        aria-describedby={`${id}-fault`}
        rows={Math.min(18, text.split('\n').length + Math.floor(text.length / 80))}
        value={labelled(text)}
        onInput={(event) => onInput(event.currentTarget)}
      />
      <Errors id={`${id}-fault`} faults={faults} depth={path.length} />
    </div>
  );
}

/** The arguments as fields. What is here is all that is sent. */
export function Editor({ entry: { item, preview }, inputs }: { entry: Entry; inputs: Input[] }) {
  const { id, version } = item;
  const form = useRef<HTMLDivElement>(null);
  const set = (edit: Input[]) => dispatch({ type: 'draft', id, changes: { edit } });
  const faults = preview?.view?.faults ?? [];
  const absent = item.declared.filter(({ path }) => !inputs.some((input) => input.path[0] === path[0]));
  useLayoutEffect(() => {
    if (form.current?.closest('article')?.contains(document.activeElement))
      form.current.querySelector('textarea')?.focus();
  }, []);
  useEffect(() => {
    const check = async () => {
      const view = await post<EditView>(`requests/${id}/preview`, { inputs }).catch(() => undefined);
      dispatch({ type: 'preview', id, preview: { of: inputs, version, view } });
    };
    const timer = setTimeout(check, TYPING_MS);
    return () => clearTimeout(timer);
  }, [inputs, version]);

  return (
    <div class="editor" ref={form}>
      {inputs.map((input, at) => (
        <Box
          key={JSON.stringify(input.path)}
          id={`input-${id}-${at}`}
          input={input}
          faults={faults.filter((fault) => holds(input, fault))}
          onText={(text) => set(inputs.with(at, { ...input, text }))}
          onRemove={() => set(inputs.toSpliced(at, 1))}
        />
      ))}
      {absent.length > 0 && (
        <select
          aria-label="Add an argument"
          value=""
          onChange={({ currentTarget }) =>
            set([...inputs, ...absent.filter((_, at) => at + 1 === currentTarget.selectedIndex)])
          }
        >
          <option value="">Add an argument</option>
          {absent.map(({ path }) => (
            <option key={nameOf(path)}>{visibleLine(nameOf(path))}</option>
          ))}
        </select>
      )}
      <Errors faults={faults.filter((fault) => !inputs.some((input) => holds(input, fault)))} depth={0} />
    </div>
  );
}
