/** Control, format and look-alike blank characters, apart from the tab, the line feed and the plain space. */
export const INVISIBLE = /(?![\t\n ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

export function codePointLabel(character: string): string {
  return `⟨U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}⟩`;
}

/** Text that can neither hide nor reorder anything, nor drive a terminal. */
export function visible(text: string): string {
  return text.replace(INVISIBLE, codePointLabel);
}

/** As `visible`, for a place where a new line could pass for the program's own words. */
export function visibleLine(text: string): string {
  return /^[ -~]*$/.test(text) ? text : visible(text).replaceAll('\n', '⏎');
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
