import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import { conversationOf, statesOf, undoneBy } from '../approval/stages/undo/changes.js';
import { UndoError, UnsureError } from '../approval/stages/undo/plan.js';
import { undoChanges } from '../approval/stages/undo/restore.js';
import { changeIdOf, Shelf } from '../approval/stages/undo/shelf.js';
import { type FileView, viewsOf } from '../approval/stages/undo/views.js';
import type { Store } from '../store/store.js';
import type { SignedIn } from './request-routes.js';

/** What a call did to files. */
export interface ChangeView {
  files: FileView[];
  ended: boolean;
  isUndone: boolean;
  /** How many calls "Redo" would bring back, and how many "Undo the conversation" would take back. */
  counts: { redo: number; conversation: number };
}

export interface UndoResult {
  /** Why nothing was done. With `unsure`, `force` would overrule it. */
  refusal?: string;
  unsure?: boolean;
}

const orderSchema = z.strictObject({
  scope: z.enum(['call', 'conversation', 'redo']),
  force: z.boolean().optional(),
});
export type UndoOrder = z.infer<typeof orderSchema>;

/** By call id. This machine's files are for its owner alone, and not for a gateway's named approvers. */
export function createUndoRoutes(store: Store): Hono<SignedIn> {
  const shelf = new Shelf();

  async function find(callId: string) {
    const id = changeIdOf(callId);
    const all = (await shelf.load(id)) ? await shelf.changes() : [];
    const change = all.find((it) => it.id === id);
    const undoId = undoneBy(all).get(id);
    const undo = all.find((it) => it.id === undoId);
    return change && { change, undo, conversation: conversationOf(change, all) };
  }

  return new Hono<SignedIn>()
    .get('/:id', async (c) => {
      const found = c.var.answerer.name === undefined && (await find(c.req.param('id')));
      if (!found) return c.json(null);
      const { change, undo, conversation } = found;
      const states = await statesOf(change, shelf, undo?.before);
      return c.json({
        files: states ? await viewsOf(states, shelf, change.touchesSecret) : [],
        ended: Boolean(change.after),
        isUndone: Boolean(undo),
        counts: { redo: undo?.undoes?.length ?? 0, conversation: conversation.length },
      } satisfies ChangeView);
    })
    .post('/:id', async (c) => {
      const { by, name } = c.var.answerer;
      if (name !== undefined)
        throw new HTTPException(403, { message: "Only this machine's owner can undo." });
      const { scope, force } = orderSchema.parse(await c.req.json());
      const { change, undo, conversation = [] } = (await find(c.req.param('id'))) ?? {};
      const changes = { call: change && !undo ? [change] : [], redo: undo ? [undo] : [], conversation }[
        scope
      ];
      try {
        if (changes.length === 0) throw new UndoError('That is done already, or is no longer kept.');
        await undoChanges(changes, { shelf, store, by, force });
        return c.json({} satisfies UndoResult);
      } catch (error) {
        if (!(error instanceof UndoError)) throw error;
        return c.json({ refusal: error.message, unsure: error instanceof UnsureError } satisfies UndoResult);
      }
    });
}
