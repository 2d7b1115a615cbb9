import type { ApprovalStrategy, Rule } from '../approval/strategy.js';
import { messageOf, UsageError, UserError } from '../errors.js';
import { asList, mapValues } from '../json/values.js';
import { patternMatches, splitPattern } from '../policy/patterns.js';
import { Policy, type PolicyRule } from '../policy/policy.js';
import type { Conditions } from '../policy/rule.js';
import { LOCAL_SERVER } from '../tools/tool.js';
import type { Source } from './jsonc.js';
import type { ConfigFile } from './schema.js';
import type { ServerSpec } from './servers.js';
import type { Strategies } from './strategies.js';
import { configError } from './validate.js';
import { expand } from './variables.js';

function expandPath(typed: string): string {
  // "${DIR}/x" with DIR empty would turn into the root.
  if (expand(/^\$\{[^}]*\}/.exec(typed)?.[0] ?? '.') === '')
    throw new UsageError(`The variable at the start of "${typed}" is empty.`);
  return expand(typed);
}

function expandPaths({ within, glob, not, ...others }: Conditions): Conditions {
  return {
    ...others,
    within: within && asList(within).map(expandPath),
    glob: glob && asList(glob).map(expandPath),
    not: not && expandPaths(not),
  };
}

async function checkExamples(
  rule: PolicyRule<unknown>,
  index: number,
  servers: ServerSpec[],
  source: Source,
): Promise<void> {
  const named = servers.find(({ name }) =>
    rule.patterns.some((pattern) => patternMatches(pattern, { ...splitPattern(pattern), server: name })),
  );
  for (const [key, expected] of [
    ['match', true],
    ['noMatch', false],
  ] as const) {
    for (const [position, args] of (rule.rule.examples?.[key] ?? []).entries()) {
      const { matched, note } = await rule.tryArguments(args, {}, named?.site ?? { local: true }, new Map());
      const cause = `The rule ${expected ? 'does not match' : 'matches'} this example${note ? ` (${note})` : ''}`;
      if (matched !== expected) throw configError(source, ['rules', index, 'examples', key, position], cause);
    }
  }
}

export async function policyOf(
  file: ConfigFile,
  {
    source,
    folder,
    servers,
    strategies,
  }: { source: Source; folder: string; servers: ServerSpec[]; strategies: Strategies },
): Promise<Policy<ApprovalStrategy>> {
  const inWhen = (index: number, error: unknown) =>
    configError(
      source,
      ['rules', index, 'when'],
      messageOf(error),
      error instanceof UserError ? error.hint : undefined,
    );
  const rules = (file.rules ?? []).map(({ via, when, ...rule }, index): Rule => {
    const strategy = via === undefined ? undefined : strategies.named(via, ['rules', index, 'via']);
    try {
      return { ...rule, via: strategy, when: when && mapValues(when, expandPaths) };
    } catch (error) {
      throw inWhen(index, error);
    }
  });

  const policy = Policy.from(rules, file.default, folder);
  const names = new Set([
    LOCAL_SERVER,
    ...Object.keys(file.mcpServers ?? {}),
    ...servers.map(({ name }) => name),
  ]);
  for (const [index, rule] of policy.rules.entries()) {
    const bare = rule.patterns.find((pattern) => names.has(pattern));
    if (bare) {
      throw configError(
        source,
        ['rules', index, rule.action],
        `"${bare}" is a server, not a tool`,
        `Write "${bare}/*" for all its tools, or "*/${bare}" for a tool of that name.`,
      );
    }
    // The SQL parser is slow to load and has no setting that can be wrong, so it waits for its first use.
    const onlySql = Object.values(rule.rule.when ?? {}).every((entry) =>
      Object.entries(entry).every(([key, value]) => key === 'sql' || value === undefined),
    );
    if (onlySql && !rule.rule.examples) continue;
    await rule.prepare().catch((error) => Promise.reject(inWhen(index, error)));
    await checkExamples(rule, index, servers, source);
  }
  return policy;
}
