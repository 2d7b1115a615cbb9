import { useMemo } from 'preact/hooks';
import { plural } from '../../base/text/visible.js';
import type { Card, Field } from '../../inbox/card/card.js';
import { Diff } from './diff.js';
import { Fold, linesWithin } from './fold.js';
import { Text } from './text.js';

const FOLD_AT = { lines: 30, characters: 3000 };

/** The line in pieces, of which every second one needs the answer. A line that needs it whole is not marked. */
function piecesOf(line: string, marked: string[] = []): string[] {
  const parts = marked.filter((part) => part.trim() && part.trim() !== line.trim());
  const pattern = parts
    .sort((a, b) => b.length - a.length)
    .map((part) => part.slice(0, 2000).replace(/[^\w\s]/g, '\\$&'));
  return parts.length > 0 ? line.split(new RegExp(`(${pattern.join('|')})`)) : [line];
}

function Value({ kind, text, folder, card }: Field & { card: Card }) {
  if (kind === 'command') {
    return (
      <pre class="command">
        <span class="prompt">
          <Text code>{`${folder ?? card.folder ?? ''}> `}</Text>
        </span>
        {piecesOf(text, card.marked).map((piece, index) => {
          const shown = <Text code>{piece}</Text>;
          return index % 2 === 1 ? (
            <strong key={index} class="asked">
              {shown}
            </strong>
          ) : (
            shown
          );
        })}
      </pre>
    );
  }
  const lines = text.split('\n', FOLD_AT.lines + 1);
  const whole = lines.slice(0, linesWithin(lines, FOLD_AT.lines, FOLD_AT.characters)).join('\n');
  const start = whole || text.slice(0, FOLD_AT.characters);
  const rest = text.slice(start.length);
  const show = (part: string) => <Text code={kind !== 'text'}>{part}</Text>;
  return (
    <pre class={kind === 'sql' || lines.length > 1 ? 'block' : kind}>
      {show(start)}
      {rest.trim() ? (
        <Fold label={plural(rest.length, 'more character')}>{() => show(rest)}</Fold>
      ) : (
        show(rest)
      )}
    </pre>
  );
}

function Fields({ fields, card }: { fields: Field[]; card: Card }) {
  return (
    <dl>
      {fields.map((field) => (
        <div key={field.name}>
          <dt>
            <Text>{field.name}</Text>
            {field.undeclared && <em> (not declared by the tool)</em>}
          </dt>
          <dd>
            <Value {...field} card={card} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Scripts({ scripts }: { scripts: string[] }) {
  if (scripts.length === 0) return null;
  return (
    <figure>
      <figcaption>Runs {scripts.length > 1 ? 'these scripts' : 'this script'}</figcaption>
      {scripts.map((script) => (
        <pre key={script} class="block">
          <Text code>{script}</Text>
        </pre>
      ))}
    </figure>
  );
}

export function FileChange({ diff, note }: Pick<Card, 'diff' | 'note'>) {
  return (
    <>
      {note && <p class="note">{note}</p>}
      {diff && (
        <figure>
          <figcaption>
            {diff.isNew ? 'Creates ' : 'Changes '}
            <Text code>{diff.path}</Text>
          </figcaption>
          {diff.text ? (
            <Diff text={diff.text} />
          ) : (
            <pre class="block">{diff.isNew ? 'An empty file.' : 'No difference.'}</pre>
          )}
        </figure>
      )}
    </>
  );
}

export function Arguments({ card }: { card: Card }) {
  return useMemo(() => {
    const plain = card.fields.filter(({ inDiff }) => !inDiff);
    const inDiff = card.fields.filter(({ inDiff }) => inDiff);
    return (
      <>
        {plain.length > 0 ? <Fields fields={plain} card={card} /> : <p class="quiet">No arguments.</p>}
        <Scripts scripts={card.scripts ?? []} />
        {card.recipes?.map(({ path, diff }) => (
          <figure key={path}>
            <figcaption>
              Changed since the last commit or approval: <Text code>{path}</Text>
            </figcaption>
            <Diff text={diff} />
          </figure>
        ))}
        <FileChange {...card} />
        {inDiff.length > 0 && (
          <details>
            <summary>As sent</summary>
            <Fields fields={inDiff} card={card} />
          </details>
        )}
      </>
    );
  }, [card]);
}
