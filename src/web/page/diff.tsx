import { diffWordsWithSpace } from 'diff';
import { useMemo } from 'preact/hooks';
import { plural } from '../../base/text/visible.js';
import { Fold, linesWithin } from './fold.js';
import { Text } from './text.js';

const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk', '\\': 'hunk' };
const FOLD_AT = { lines: 12, characters: 2000, hunks: 6 };
/** Lines that differ more than this have no words worth marking. */
const ALIKE = { characters: 2000, edits: 40, share: 0.4 };

/** Lines of one kind in a row. `rivals` are those that they replace, or that replace them. */
interface Run {
  sign: string;
  lines: string[];
  rivals?: string[];
}

function runsOf(hunk: string): Run[] {
  const runs: Run[] = [];
  for (const line of hunk.split('\n')) {
    const last = runs.at(-1);
    if (last?.sign === line.charAt(0)) last.lines.push(line.slice(1));
    else runs.push({ sign: line.charAt(0), lines: [line.slice(1)] });
  }
  const ofText = runs.filter(({ sign }) => sign !== '\\');
  ofText.forEach((run, at) => {
    const next = ofText[at + 1];
    if (run.sign === '-' && next?.sign === '+') [run.rivals, next.rivals] = [next.lines, run.lines];
  });
  return runs;
}

function Words({ line, rival }: { line: string; rival?: string }) {
  const comparable = rival !== undefined && line.length + rival.length <= ALIKE.characters;
  const parts = comparable ? diffWordsWithSpace(rival, line, { maxEditLength: ALIKE.edits }) : undefined;
  const own = parts?.filter(({ removed }) => !removed);
  const same = own?.reduce((sum, { added, value }) => sum + (added ? 0 : value.length), 0) ?? 0;
  if (!own || same < ALIKE.share * Math.min(line.length, rival?.length ?? 0)) return <Text>{line}</Text>;
  return (
    <>
      {own.map(({ added, value }, at) => (
        <span key={at} class={added ? 'word' : undefined}>
          <Text>{value}</Text>
        </span>
      ))}
    </>
  );
}

/** Each run is folded by itself, so that a long removal cannot hide what is added. */
function Lines({ sign, lines, rivals }: Run) {
  const shown = linesWithin(lines, FOLD_AT.lines, FOLD_AT.characters);
  const rows = (from: number, to?: number) =>
    lines.slice(from, to).map((line, at) => (
      <span key={from + at} class={`row ${KINDS[sign] ?? ''}`}>
        {sign}
        <Words line={line} rival={rivals?.[from + at]} />
        {'\n'}
      </span>
    ));
  const rest = plural(
    lines.length - shown,
    `${shown > 0 ? 'more' : 'long'} ${KINDS[sign] ?? 'unchanged'} line`,
  );
  return (
    <>
      {rows(0, shown)}
      {shown < lines.length && <Fold label={rest}>{() => rows(shown)}</Fold>}
    </>
  );
}

export function Diff({ text }: { text: string }) {
  return useMemo(() => {
    const hunks = text.split(/\n(?=@@)/);
    const show = (some: string[]) => some.flatMap(runsOf).map((run, at) => <Lines key={at} {...run} />);
    const rest = hunks.slice(FOLD_AT.hunks);
    return (
      <pre class="diff">
        {show(hunks.slice(0, FOLD_AT.hunks))}
        {rest.length > 0 && (
          <Fold label={`changes in ${plural(rest.length, 'more place')}`}>{() => show(rest)}</Fold>
        )}
      </pre>
    );
  }, [text]);
}
