import { existsSync } from 'node:fs';
import { messageOf } from '../../base/errors.js';
import type { Log } from '../../base/log.js';
import { type Call, withArguments } from '../../call/call.js';
import type { Effect } from '../../call/effect.js';
import type { ToolDefinition } from '../../call/tool.js';
import type { Policy } from '../../policy/policy.js';
import type { Stage } from '../gate.js';
import { changeIdOf, Shelf } from './undo/shelf.js';

const keeping = () => import('./undo/keep.js');

const replacesWork = ({ kind, target, losesNothing }: Effect) =>
  (kind === 'write' || kind === 'delete') && target !== undefined && !losesNothing && existsSync(target);

/** Keeps the old state of the files that a call changes. */
export function undo(policy: Policy<unknown>, log: Log): Stage {
  const shelf = new Shelf();
  const writers = new WeakMap<ToolDefinition, boolean>();

  async function mayWrite({ tool, site }: Call): Promise<boolean> {
    if (!writers.has(tool)) {
      const { descriptionsOf, mayChangeFiles } = await import('../../effects/describe.js');
      writers.set(tool, descriptionsOf(tool, site, policy.descriptions).some(mayChangeFiles));
    }
    return writers.get(tool) === true;
  }

  return {
    async beforeRun(permit) {
      const { call, runs, answered, judgement } = permit;
      if (!judgement || !(await mayWrite(call))) return;
      const effects = await judgement.effects();
      const isOnTrust = !answered && judgement.findings.some(({ isPreset }) => isPreset);
      const { keepBefore, failed } = await keeping();
      permit.noUndo = await keepBefore(shelf, withArguments(call, runs), effects).catch((error) => {
        // A preset lets work be replaced only because that can be undone.
        if (!isOnTrust || !effects.some(replacesWork)) return failed(error);
        throw new Error(`Undo could not keep a copy of the files that it changes (${messageOf(error)}).`);
      });
    },
    async afterRun({ call }, { outcome }) {
      // After any other outcome the tool may still be at work.
      if ((outcome !== 'ok' && outcome !== 'error') || !(await mayWrite(call))) return;
      await (await keeping())
        .noteAfter(shelf, call)
        .catch((error) => log.warn(`What a call changed could not be noted: ${messageOf(error)}`));
    },
    async afterRefusal(call) {
      if (!call.continues && (await mayWrite(call))) await shelf.forget(changeIdOf(call.id));
    },
  };
}
