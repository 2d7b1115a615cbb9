import { messageOf } from '../../errors.js';
import { plural } from '../../text/visible.js';
import { post } from './server.js';
import { dispatch, workNow } from './use-work.js';
import { type Entry, idsOf, isDrafted, narrowOf, ruleWouldOverrun } from './work.js';

const OVERRUNS =
  'The rule could run another call of this tool, whose card has an edit or a reason. Answer that card first.';

function bodyOf(entry: Entry, allow: boolean, except: string[]): object {
  const { item, draft } = entry;
  const { scope, seconds } = draft;
  const grant = allow && item.rememberable && scope !== 'always' && scope;
  return {
    allow,
    revision: item.revision,
    reason: draft.reason.trim() || undefined,
    inputs: allow ? draft.edit : undefined,
    always: allow && scope === 'always' ? (item.always ?? 'none') : undefined,
    remember: grant ? { scope, seconds, words: narrowOf(entry) ?? '', except } : undefined,
  };
}

/** The one way to answer: sends each card as it stands, in order. */
export async function answer(entries: Entry[], allow: boolean): Promise<void> {
  // A grant must not run another card's call as it was sent, while that card shows something else.
  const except = idsOf([...entries, ...workNow().entries.filter(isDrafted)]);
  for (const { item, draft } of entries)
    dispatch({ type: 'send', id: item.id, edit: allow ? draft.edit : undefined });
  let failed = 0;
  for (const entry of entries) {
    const { id } = entry.item;
    try {
      if (allow && ruleWouldOverrun(workNow(), entry)) throw new Error(OVERRUNS);
      const { status } = await post<{ status: string }>(
        `requests/${id}/answer`,
        bodyOf(entry, allow, except),
      );
      dispatch({ type: 'sent', id, status });
    } catch (error) {
      failed++;
      dispatch({ type: 'fail', id, error: messageOf(error) });
    }
  }
  if (failed > 0)
    dispatch({ type: 'stop', message: `${plural(failed, 'answer')} did not go through. The card says why.` });
}
