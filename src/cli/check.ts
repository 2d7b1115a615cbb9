import { inline } from '../config/edit.js';
import type { Config } from '../config/load.js';
import { messageOf, UsageError } from '../errors.js';
import { asList } from '../json/values.js';
import { whyMatchesNothing } from '../policy/conditions/glob-spelling.js';
import { PRESETS } from '../policy/presets/index.js';
import type { Conditions } from '../policy/rule.js';
import { findShadows } from '../policy/shadows.js';
import { plural, visibleLine } from '../text/visible.js';
import { type CommonOptions, configFor } from './context.js';
import { paint, print, printJson } from './output.js';

const globsIn = ({ glob, not }: Conditions): string[] => [...asList(glob), ...(not ? globsIn(not) : [])];

function emptyGlobs({ policy }: Config): { index: number; message: string }[] {
  return policy.rules.flatMap(({ rule, label }, index) =>
    [...Object.values(rule.when ?? {}), ...Object.values(rule.does ?? {})]
      .filter((entry) => entry !== true)
      .flatMap(globsIn)
      .flatMap((glob) => {
        const why = whyMatchesNothing(glob);
        return why
          ? { index, message: `The glob "${glob}" in ${label} does not match what it seems to: ${why}.` }
          : [];
      }),
  );
}

export function warningsOf(config: Config): string[] {
  const { warnings, policy, source } = config;
  const ofRules = [...findShadows(policy.rules), ...emptyGlobs(config)].filter(
    ({ index }) => index < (config.written.rules?.length ?? 0),
  );
  return [
    ...warnings,
    ...ofRules.map(({ index, message }) => `${source.where(['rules', index])}: ${message}`),
  ];
}

export async function check(options: CommonOptions): Promise<void> {
  const config = await configFor(options, true).catch((error) => {
    if (options.json && error instanceof UsageError)
      printJson({ ok: false, error: messageOf(error), hint: error.hint });
    throw error;
  });
  const { file, servers, policy } = config;
  const stopped = servers.flatMap(({ name, target }) =>
    'problem' in target ? `The server "${name}" cannot start here. ${target.problem}` : [],
  );
  const warnings = [...warningsOf(config), ...stopped];
  const examples = policy.rules.flatMap(({ rule }) => Object.values(rule.examples ?? {}).flat()).length;
  const { preset: name } = config.written;
  const preset = name && { name, rules: PRESETS[name]() };
  if (options.json)
    return printJson({
      ok: true,
      preset,
      file,
      servers: servers.length,
      rules: policy.rules.length,
      examples,
      warnings,
    });
  if (preset)
    print(
      `The ${preset.name} preset adds:\n${preset.rules.map((rule) => `  ${visibleLine(inline(rule))}`).join('\n')}`,
    );
  for (const warning of warnings) print(`${paint('yellow', 'warning')}  ${visibleLine(warning)}`);
  print(
    `The config is valid: ${plural(servers.length, 'server')}, ${plural(policy.rules.length, 'rule')}, ${plural(examples, 'example')} checked.`,
  );
}
