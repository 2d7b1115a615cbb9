import { existsSync } from 'node:fs';
import { inline } from '../../base/edit/append.js';
import { adviceOf } from '../../base/errors.js';
import { sameJson } from '../../base/json/digest.js';
import { maskText } from '../../base/text/secrets.js';
import { plural, shorten, visibleLine } from '../../base/text/visible.js';
import { usableName } from '../../call/server-names.js';
import { claudeAllowRules } from '../../clients/claude-code/allow-rules.js';
import { codexAllowRules } from '../../clients/codex/allow-rules.js';
import { underscored } from '../../clients/common-format.js';
import { clientNamed } from '../../clients/files/clients.js';
import { isHookClient } from '../../clients/hookable.js';
import {
  type Carried,
  type ClientRule,
  carriedCommand,
  carriedHost,
  carriedTool,
} from '../../policy/learning/carried.js';
import type { RuleOf } from '../../policy/rule.js';
import { type Config, loadConfig } from '../config/load.js';
import { specOf, surveyClients } from '../setup/survey.js';
import { saveEdit } from './context.js';
import { chooseSome } from './offers.js';
import { isInteractive, print } from './output.js';

const READERS = new Map([
  ['claude-code', claudeAllowRules],
  ['codex', codexAllowRules],
]);
const MAX_LISTED = 12;

interface Offer {
  text: string;
  rule: RuleOf<never>;
}

/** The server of that name in the user's own list, as it is started. */
function serverCalled(name: string, client: string, config: Config) {
  const entry = surveyClients()
    .flatMap((found) => (found.client.name === client && !found.project ? found.entries : []))
    .find((one) => underscored(one.name) === name);
  return entry
    ? { server: usableName(entry.name), site: specOf(entry, config).site }
    : { server: usableName(name), site: { local: true } };
}

async function carry({ command, host, tool }: ClientRule, client: string, config: Config): Promise<Carried> {
  if (command) return carriedCommand(command, client, config.policy);
  if (host) return carriedHost(host, client, config.policy);
  if (!tool) return 'too wide';
  const { server, site } = serverCalled(tool.server, client, config);
  // A rule for such a server would reach that client's own tools.
  if (isHookClient(server)) return 'too wide';
  return carriedTool({ server, name: tool.name, inputSchema: {} }, site, client, config.policy);
}

function listOf(texts: string[]): string {
  const shown = texts.slice(0, MAX_LISTED).map((text) => shorten(maskText(text), 60));
  const more = texts.length - shown.length;
  return visibleLine(`${shown.join(', ')}${more > 0 ? `, and ${more} more` : ''}`);
}

function choose(offers: Offer[], title: string): Promise<Offer[]> {
  return chooseSome({
    message: `Which of your allow rules in ${title} should be carried over?`,
    options: offers.map((value) => ({
      value,
      label: visibleLine(value.text),
      hint: visibleLine(inline(value.rule)),
    })),
    initialValues: offers,
  });
}

function rulesOf(client: string): ClientRule[] {
  try {
    return READERS.get(client)?.() ?? [];
  } catch (error) {
    print(visibleLine(`Your allow rules in the client could not be read. ${adviceOf(error)}`));
    return [];
  }
}

/** Offers the allow rules that the user has in a client. Only a person at a terminal can take them. */
export async function offerCarryOver(
  clientName: string,
  configFile: string,
  { yes, dryRun }: { yes?: boolean; dryRun?: boolean },
): Promise<void> {
  const theirs = rulesOf(clientName);
  if (theirs.length === 0) return;
  const { title } = clientNamed(clientName);
  const exists = existsSync(configFile);
  const config = await (exists ? loadConfig(configFile) : loadConfig({}, { standsInFor: configFile }));
  const taken: unknown[] = [...(config.written.rules ?? [])];
  const [offers, left]: [Offer[], string[]] = [[], []];
  for (const one of theirs) {
    const rule = await carry(one, clientName, config);
    if (rule === 'too wide') left.push(one.text);
    if (typeof rule === 'string' || taken.some((other) => sameJson(other, rule))) continue;
    offers.push({ text: one.text, rule });
    taken.push(rule);
  }
  if (left.length > 0)
    print(`Not carried over from ${title}, as too wide or of a kind that cannot be taken: ${listOf(left)}`);
  if (offers.length === 0) return;
  if (yes || dryRun || !exists || !isInteractive()) {
    const list = listOf(offers.map(({ text }) => text));
    return print(`Run "wrap ${clientName} --hooks" on a terminal to carry over these allow rules: ${list}`);
  }
  const added = (await choose(offers, title)).map(({ rule }) => rule);
  if (added.length === 0) return;
  await saveEdit(config, configFile, { added });
  print(visibleLine(`Added ${plural(added.length, 'rule')} to ${configFile}.`));
}
