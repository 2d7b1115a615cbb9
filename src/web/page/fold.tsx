import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';

/** How many whole lines fit within both limits. */
export function linesWithin(lines: string[], most: number, characters: number): number {
  let left = characters;
  const over = lines.findIndex((line, at) => {
    left -= line.length;
    return at >= most || left < 0;
  });
  return over < 0 ? lines.length : over;
}

/** Long content is cut only visibly, with the rest one click away. */
export function Fold({ label, children }: { label: string; children(): ComponentChildren }) {
  const [open, setOpen] = useState(false);
  if (open) return <>{children()}</>;
  return (
    <button type="button" class="fold" onClick={() => setOpen(true)}>
      Show {label}
    </button>
  );
}
