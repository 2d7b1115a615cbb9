/** Stands for text that was bound for a secret file, or came from one. */
export const WITHHELD = '[withheld]';

/** The mark for a text that alone named these files. */
export const markNaming = (files: string[]) =>
  files.length > 0 ? `[withheld: names ${files.join(', ')}]` : WITHHELD;

export const hasWithheld = (text: string) => text.includes('[withheld');

/** A rule's reason may quote the call. */
export const withoutQuotations = (reason: string) => reason.replace(/["{].*["}]/s, WITHHELD);
