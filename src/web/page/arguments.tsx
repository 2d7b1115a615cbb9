import type { Card, Field } from '../../inbox/card.js';
import { plural } from '../../text/visible.js';
import { Diff, Text } from './text.js';

const FOLD_AT_LINES = 30;
const FOLD_AT_CHARACTERS = 3000;

/** Long content is cut only visibly, with the rest one click away. */
function Folded({ text, children }: { text: string; children: (part: string) => preact.JSX.Element }) {
  const start = text.slice(0, FOLD_AT_CHARACTERS).split('\n').slice(0, FOLD_AT_LINES).join('\n');
  const rest = text.slice(start.length).replace(/^\n/, '');
  return (
    <>
      {children(start)}
      {rest && (
        <details class="rest">
          <summary>{plural(rest.length, 'more character')}</summary>
          {children(rest)}
        </details>
      )}
    </>
  );
}

function Value({ kind, text, folder }: Field) {
  if (kind === 'command') {
    return (
      <pre class="command">
        <span class="prompt">
          <Text>{`${folder ?? ''}> `}</Text>
        </span>
        <Text>{text}</Text>
      </pre>
    );
  }
  return (
    <Folded text={text}>
      {(part) => (
        <pre class={kind === 'sql' || text.includes('\n') ? 'block' : kind}>
          <code>
            <Text>{part}</Text>
          </code>
        </pre>
      )}
    </Folded>
  );
}

function Fields({ fields }: { fields: Field[] }) {
  return (
    <dl>
      {fields.map((field) => (
        <div key={field.name}>
          <dt>
            <Text>{field.name}</Text>
          </dt>
          <dd>
            <Value {...field} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Arguments({ card: { fields, diff, note } }: { card: Card }) {
  const plain = fields.filter(({ inDiff }) => !inDiff);
  return (
    <>
      {plain.length > 0 ? <Fields fields={plain} /> : <p class="quiet">No arguments.</p>}
      {note && <p class="quiet">{note}</p>}
      {diff && (
        <>
          <figure>
            <figcaption>
              {diff.isNew ? 'Creates ' : 'Changes '}
              <Text>{diff.path}</Text>
            </figcaption>
            {diff.text ? (
              <Folded text={diff.text}>{(part) => <Diff text={part} />}</Folded>
            ) : (
              <pre class="diff">No difference.</pre>
            )}
          </figure>
          <details>
            <summary>As sent</summary>
            <Fields fields={fields.filter(({ inDiff }) => inDiff)} />
          </details>
        </>
      )}
    </>
  );
}
