import { useEffect, useRef, useState } from 'preact/hooks';
import type { Item } from './use-inbox.js';

export interface Choice {
  allow: boolean;
  reason?: string;
  argumentsText?: string;
  remember?: { scope: string; seconds?: number };
}

/** The controls of an open request. Each `data-key` is its shortcut. */
export function Actions({
  item,
  ready,
  answer,
}: {
  item: Item;
  ready: boolean;
  /** Resolves to whether the answer was taken. */
  answer(choice: Choice): Promise<boolean>;
}) {
  const [reason, setReason] = useState('');
  const [draft, setDraft] = useState<string>();
  const [scope, setScope] = useState('');
  const [seconds, setSeconds] = useState('900');
  const editor = useRef<HTMLTextAreaElement>(null);
  const editing = draft !== undefined;
  useEffect(() => void (editing && editor.current?.focus()), [editing]);
  const remember = scope ? { scope, seconds: Number(seconds) || undefined } : undefined;
  // An edit starts the count again, so it may be allowed anew.
  const counted = item.quorum?.allowedByYou && !editing;
  const allow = async () => {
    if (await answer({ allow: true, argumentsText: draft, remember })) setDraft(undefined);
  };
  const deny = () => answer({ allow: false, reason: reason.trim() || undefined });

  return (
    <>
      {editing && (
        <textarea
          ref={editor}
          aria-label="Arguments as JSON"
          spellcheck={false}
          rows={Math.min(18, draft.split('\n').length + 1)}
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
        />
      )}
      <div class="actions">
        <div class="group">
          <button type="button" class="allow" data-key="a" disabled={!ready || counted} onClick={allow}>
            {editing ? 'Allow edited' : counted ? 'You allowed it' : 'Allow'}
          </button>
          {item.rememberable && (
            <select
              aria-label="Remember"
              value={scope}
              onChange={(event) => setScope(event.currentTarget.value)}
            >
              <option value="">just this once</option>
              <option value="call">this exact call</option>
              {item.narrow && <option value="narrow">{item.narrow}</option>}
              <option value="tool">this tool, any arguments</option>
            </select>
          )}
          {scope && (
            <select
              aria-label="For how long"
              value={seconds}
              onChange={(event) => setSeconds(event.currentTarget.value)}
            >
              <option value="900">for 15 minutes</option>
              <option value="28800">for 8 hours</option>
              <option value="">until revoked</option>
            </select>
          )}
          <button
            type="button"
            data-key="e"
            onClick={() => setDraft(editing ? undefined : item.argumentsText)}
          >
            {editing ? 'Discard edit' : 'Edit'}
          </button>
        </div>
        <div class="group refuse">
          <input
            data-key="r"
            aria-label="Reason for the assistant"
            placeholder="Reason (optional)"
            maxLength={2000}
            value={reason}
            onInput={(event) => setReason(event.currentTarget.value)}
            onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && deny()}
          />
          <button type="button" class="deny" data-key="d" disabled={!ready} onClick={deny}>
            Deny
          </button>
        </div>
      </div>
      {scope === 'narrow' && <p class="quiet">Remembers this tool with {item.narrow}.</p>}
    </>
  );
}
