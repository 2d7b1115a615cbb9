import { type Call, withArguments } from '../../call/call.js';
import { messageOf } from '../../errors.js';
import type { Log } from '../../log.js';
import type { Policy } from '../../policy/policy.js';
import type { ToolDefinition } from '../../tools/tool.js';
import { changeIdOf, Shelf } from '../../undo/shelf.js';
import type { Permit, Stage } from '../gate.js';

const keeping = () => import('../../undo/keep.js');
const failed = (error: unknown) => `This cannot be undone: no copy could be kept (${messageOf(error)}).`;

/** Keeps the old state of the files that a call changes. It never stops a call. */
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

  async function keep({ call, runs }: Permit): Promise<string | undefined> {
    if (!(await mayWrite(call))) return undefined;
    const running = withArguments(call, runs);
    return (await keeping()).keepBefore(shelf, running, await policy.effectsOf(running));
  }

  return {
    async forCard(call) {
      const foresee = async () => (await keeping()).foresee(call, await policy.effectsOf(call));
      return { noUndo: await foresee().catch(failed) };
    },
    beforeRun: async (permit) => ({ noUndo: await keep(permit).catch(failed) }),
    async afterRun({ call }, { outcome }) {
      // After any other outcome the tool may still be at work.
      if ((outcome !== 'ok' && outcome !== 'error') || !(await mayWrite(call))) return;
      await (await keeping())
        .noteAfter(shelf, call)
        .catch((error) => log.warn(`What a call changed could not be noted: ${messageOf(error)}`));
    },
    async afterRefusal(call) {
      if (writers.get(call.tool) && !call.continues) await shelf.remove(changeIdOf(call.id));
    },
  };
}
