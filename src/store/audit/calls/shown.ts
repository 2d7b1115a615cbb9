import { isObject, type JsonObject, stringify } from '../../../base/json/values.js';
import { shorten, visible } from '../../../base/text/visible.js';
import { CUT_MARK } from '../detail.js';
import { isUndo } from './came-to.js';
import { STATES } from './states.js';
import { argumentsIn, type Standing, type Story } from './story.js';

/** More would only slow the page. */
const MAX_FIELDS = 2000;
const MAX_NAME_LENGTH = 120;

/** One value of the arguments. A text is as it was sent, with no JSON escapes. */
export interface ShownField {
  name: string;
  text: string;
}

/** The texts of a call's row in History, which are also all that a search looks at. */
export interface Shown {
  requestId?: string;
  caller: string;
  server: string;
  tool: string;
  /** What it does, in one line. */
  summary?: string;
  /** Who decided and why. Empty while nobody has. */
  decision: string;
  /** The rules that asked. */
  askedBy?: string;
  /** What ran, or would have. */
  fields: ShownField[];
  /** Where the arguments were edited: as the caller sent them. */
  sentFields?: ShownField[];
}

function fieldsOf(args: JsonObject): ShownField[] {
  const fields: ShownField[] = [];
  function add(name: string, value: unknown): void {
    const children = Array.isArray(value) || isObject(value) ? Object.entries(value) : [];
    if (children.length === 0)
      fields.push({ name, text: value && typeof value === 'string' ? value : stringify(value) });
    for (const [key, child] of children) {
      if (fields.length > MAX_FIELDS) return;
      add(shorten(Array.isArray(value) ? `${name}[${key}]` : `${name}.${key}`, MAX_NAME_LENGTH), child);
    }
  }
  for (const [name, value] of Object.entries(args).slice(0, MAX_FIELDS + 1)) add(name, value);
  if (fields.length <= MAX_FIELDS) return fields;
  return [...fields.slice(0, MAX_FIELDS), { name: '…', text: `${CUT_MARK}"audit --json" has more values]` }];
}

function decisionOf({ state, by, reason }: Standing, edited: boolean): string {
  if (!by) return '';
  const why = reason ? `: ${reason}` : '';
  // A call that was not run, with no reason, had an approval that nothing used.
  if (state === 'stopped' && reason) return `Stopped by ${by}${why}`;
  if (state !== 'stopped' && STATES[state].status === 'denied') return `Denied by ${by}${why}`;
  return `${edited ? 'Edited and allowed' : 'Allowed'} by ${by}${why}`;
}

export function shownOf(story: Story, standing: Standing): Shown {
  const { requestId, first, decision } = story;
  const { sent, edited } = argumentsIn(story);
  return {
    requestId,
    caller: first.caller,
    server: first.server,
    tool: first.tool,
    summary: (decision ?? first).summary,
    decision: isUndo(story) ? `By ${first.by}` : decisionOf(standing, edited !== undefined),
    askedBy: decision?.verdict === 'ask' ? decision.rules : undefined,
    fields: fieldsOf(edited ?? sent),
    sentFields: edited && fieldsOf(sent),
  };
}

/** One spelling for all letter cases and Unicode forms. It is made here, as the two stores would differ. */
export function fold(text: string): string {
  if (/^[ -~\n]*$/.test(text)) return text.toLowerCase();
  return visible(text).toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ').normalize();
}

export function searchTextOf(shown: Shown): string {
  const { requestId, caller, server, tool, summary, decision, askedBy, fields, sentFields } = shown;
  const values = [...fields, ...(sentFields ?? [])].map(({ name, text }) => `${name}: ${text}`);
  const texts = [`${server}/${tool}`, summary, caller, decision, askedBy, requestId, ...values];
  return fold(texts.filter(Boolean).join('\n'));
}

export function grantTextOf(grant: { id: string; grantedBy?: string; scope?: string }): string {
  const { id, grantedBy = '', scope = '' } = grant;
  return fold(`grant ${id}, made by ${grantedBy}\n${scope}`);
}
