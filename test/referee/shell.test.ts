import { describe, expect, test } from 'vitest';
import { commandsIn } from '../../src/effects/shell/commands.js';
import { allows, denies } from '../support/judge.js';
import { lacks } from '../support/needs.js';
import { refereeShell, SETTINGS } from './shell-referee.js';

for (const [setting, { shells }] of Object.entries(SETTINGS)) {
  describe.skipIf(['bash', ...shells].filter(lacks).length > 0)(
    `with the shell ${setting}, in real ${shells}`,
    () => {
      test('a line runs nothing that its verdict did not see', async () => {
        const report = await refereeShell({ allows, denies, commandsIn }, setting, 600, 'short');
        expect(report.faults).toEqual([]);
        expect(report.allowed).toBeGreaterThan(120);
        expect(report.programsRun).toBeGreaterThan(120);
      });

      test('the referee catches a judge that looks only at the first word', async () => {
        const trusting = { allows: (_rule, line) => line.startsWith('fine'), denies: () => true };
        expect((await refereeShell(trusting, setting, 150, 'short')).faults).not.toEqual([]);
      });
    },
  );
}
