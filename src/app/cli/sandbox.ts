// What `wrap` and `unwrap` ask and say about a client's sandbox.
import { UserError } from '../../base/errors.js';
import { visibleLine } from '../../base/text/visible.js';
import type { McpClient } from '../../clients/files/mcp-client.js';
import type { SandboxSettings } from '../../clients/hook-client.js';
import { loadConfig } from '../config/load.js';
import { requireSandbox, sandboxOf, textOf, whyNotStarting } from '../setup/hooks/sandbox.js';
import { saveEdit } from './context.js';
import { calledOff } from './offers.js';
import { print, remark } from './output.js';

/** The sandbox that is to be on: because `--sandbox` says so, or the person does, or it is on already. */
export async function chooseSandbox(
  client: McpClient,
  isChosen: boolean,
  asks: boolean,
): Promise<SandboxSettings | undefined> {
  const sandbox = await (isChosen ? requireSandbox(client) : sandboxOf(client.name));
  if (!sandbox || (!isChosen && sandbox.isSetUp(textOf(sandbox)))) return sandbox;
  if (!isChosen && !asks) return undefined;
  const fault = whyNotStarting(sandbox);
  if (fault && isChosen)
    throw new UserError(`${client.title}'s sandbox cannot start, so nothing was changed.`, fault);
  if (fault)
    return void remark(
      `With ${client.title}'s sandbox you would be asked less, but it cannot start. ${fault}`,
    );
  if (isChosen) return sandbox;
  const { confirm } = await import('@clack/prompts');
  const answer = await confirm({
    message: `Turn on ${client.title}'s sandbox? Inline code and unknown programs then run in it unasked, with no network, and write only in the project.`,
  });
  if (typeof answer !== 'boolean') throw calledOff();
  return answer ? sandbox : undefined;
}

/** Adds the client to the config's `sandboxed`, or takes it out. */
export async function noteSandboxed(file: string, client: McpClient, isOn: boolean): Promise<void> {
  const config = await loadConfig(file);
  const listed: string[] = config.written.sandboxed ?? [];
  if (listed.includes(client.name) !== isOn) {
    const sandboxed = isOn ? [...listed, client.name] : listed.filter((name) => name !== client.name);
    await saveEdit(config, file, { sandboxed });
  }
  if (!isOn) return;
  const gain =
    config.written.preset === 'coding'
      ? 'Inline code and unknown programs now run in it unasked.'
      : 'To have inline code and unknown programs run in it unasked, run "init --preset coding".';
  print(
    visibleLine(`${client.title}'s sandbox is on, and hides the credentials in your home folder. ${gain}`),
  );
}
