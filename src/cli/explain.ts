import { chooseStrategy } from '../approval/route.js';
import { messageOf, UsageError } from '../errors.js';
import { dryRun } from '../gate/dry-run.js';
import { parseJson } from '../json/parse.js';
import { isObject, type JsonObject } from '../json/values.js';
import { splitPattern } from '../policy/patterns.js';
import { labelsOf, reasonsOf } from '../policy/verdict.js';
import { plural, visibleLine } from '../text/visible.js';
import { type CommonOptions, configFor, withStore } from './context.js';
import { knownTools, siteOf } from './known-tools.js';
import { paintStatus, print, printJson, printTable, remark } from './output.js';

function argumentsFrom(json: string): JsonObject {
  const hint = `Give one JSON object, quoted for your shell: '{"path": "/tmp/a"}'`;
  let args: unknown;
  try {
    args = parseJson(json, { uniqueKeys: true });
  } catch (error) {
    throw new UsageError(`The arguments cannot be read: ${messageOf(error)}`, hint);
  }
  if (!isObject(args)) throw new UsageError('The arguments are not an object.', hint);
  return args;
}

export async function explain(
  label: string,
  json = '{}',
  options: CommonOptions & { caller?: string },
): Promise<void> {
  const { server, name } = splitPattern(label);
  if (!server || !name || server.includes('*'))
    throw new UsageError(`"${label}" is not SERVER/TOOL.`, 'For example: fs/write_file');
  const args = argumentsFrom(json);
  const config = await configFor(options, true);
  const { tool, seen, changed } = (await withStore(config, knownTools))(server, name);
  const site = siteOf(config, server);
  const pinChange = async () => (changed ? { digest: '' } : undefined);
  const verdict = await dryRun(config)({ tool, arguments: args, caller: options.caller, site, pinChange });
  const strategy = verdict.action === 'ask' ? chooseStrategy(verdict, config) : undefined;
  const rules = config.policy.rules.map((rule, index) => {
    const { matched = false, note } = verdict.trials.find((trial) => trial.rule === rule) ?? {
      note: 'it names other tools',
    };
    return {
      rule: index + 1,
      label: rule.label,
      action: rule.action,
      matched,
      note,
      namesTool: rule.names(tool),
    };
  });
  const report = {
    verdict: verdict.action,
    by: labelsOf(verdict),
    reason: reasonsOf(verdict),
    strategy: strategy && config.strategies.nameOf(strategy),
    rules,
  };
  if (!seen)
    remark("This tool has not been seen yet, so its schema's defaults and its annotations are not known.");
  if (options.json) return printJson(report);

  print(
    `${paintStatus(report.verdict)}${report.strategy ? ` (via ${report.strategy})` : ''}, by ${visibleLine(report.by)}`,
  );
  if (report.reason) print(visibleLine(report.reason));
  const relevant = rules.filter(({ namesTool }) => namesTool);
  printTable(
    relevant.map((rule) => [rule.matched ? 'matches' : 'no match', rule.label, rule.note ?? '']),
    '  ',
  );
  if (rules.length > relevant.length)
    print(`  ${plural(rules.length - relevant.length, 'rule')} for other tools`);
}
