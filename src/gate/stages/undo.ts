import { existsSync } from 'node:fs';
import { type Call, withArguments } from '../../call/call.js';
import type { Effect } from '../../effects/effect.js';
import { messageOf } from '../../errors.js';
import type { Log } from '../../log.js';
import type { Policy } from '../../policy/policy.js';
import type { ToolDefinition } from '../../tools/tool.js';
import { changeIdOf, Shelf } from '../../undo/shelf.js';
import { type Permit, type Stage, StageError } from '../gate.js';

const keeping = () => import('../../undo/keep.js');
const failed = (error: unknown) => `This cannot be undone: no copy could be kept (${messageOf(error)}).`;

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

  async function keep({ call, runs, origin }: Permit): Promise<string | undefined> {
    if (!(await mayWrite(call))) return undefined;
    const running = withArguments(call, runs);
    const effects = await (origin?.effects?.() ?? policy.effectsOf(running));
    const isOnTrust = !origin?.by && origin?.verdict?.findings.some(({ isPreset }) => isPreset);
    return (await keeping()).keepBefore(shelf, running, effects).catch((error) => {
      // A preset lets work be replaced only because that can be undone.
      if (!isOnTrust || !effects.some(replacesWork)) return failed(error);
      throw new StageError(`Undo could not keep a copy of the files that it changes (${messageOf(error)}).`);
    });
  }

  return {
    async forCard(call, ruling) {
      const foresee = async () => (await keeping()).foresee(call, await ruling.effects());
      return { noUndo: await foresee().catch(failed) };
    },
    beforeRun: async (permit) => ({ noUndo: await keep(permit) }),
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
