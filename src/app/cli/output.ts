import { styleText } from 'node:util';
import { stringify, unicodeEscape } from '../../base/json/values.js';
import { INVISIBLE, visibleLine } from '../../base/text/visible.js';

type Style = 'red' | 'green' | 'yellow' | 'dim' | 'bold';

export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb'
    ? styleText(style, text, { validateStream: false })
    : text;
}

const STYLES: Record<string, Style> = {
  allow: 'green',
  approved: 'green',
  ok: 'green',
  ask: 'yellow',
  pending: 'yellow',
  open: 'yellow',
  deny: 'red',
  denied: 'red',
  error: 'red',
  failed: 'red',
};

export function paintStatus(text: string): string {
  const style = Object.hasOwn(STYLES, text.trim()) ? STYLES[text.trim()] : undefined;
  return style ? paint(style, text) : text;
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** For the person, where stdout may be going to a script. */
export function remark(text: string): void {
  process.stderr.write(`${paint('dim', visibleLine(text), process.stderr)}\n`);
}

/** The same value, with what could drive a terminal escaped. */
export function printJson(value: unknown, indent = 2): void {
  print(stringify(value, indent).replace(INVISIBLE, unicodeEscape));
}

/** Cells are shown as text, whatever they hold. */
export function printTable(rows: string[][], indent = ''): void {
  const cells = rows.map((row) => row.map(visibleLine));
  const widths = (cells[0] ?? []).map((_, column) =>
    Math.min(
      48,
      cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
    ),
  );
  for (const row of cells)
    print(
      indent +
        row
          .map((cell, column) =>
            paintStatus(cell.padEnd(column === row.length - 1 ? 0 : (widths[column] ?? 0))),
          )
          .join('  ')
          .trimEnd(),
    );
}

export function isInteractive(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY;
}

export function localTime(iso: string): string {
  return new Date(iso).toLocaleString('sv');
}

const DIFF_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'dim' };

export function printDiff(diff: string): void {
  for (const line of diff.split('\n').map((text) => visibleLine(text.replace(/\r$/, '')))) {
    const style = DIFF_STYLES[line.charAt(0)];
    print(style ? paint(style, line) : line);
  }
}
