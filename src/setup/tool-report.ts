import { descriptionsOf } from '../effects/describe.js';
import { asList, asObject } from '../json/values.js';
import type { Site } from '../policy/conditions/condition.js';
import { findingsIn, Policy } from '../policy/policy.js';
import type { PolicyRule } from '../policy/policy-rule.js';
import { decide } from '../policy/verdict.js';
import type { ToolDefinition } from '../tools/tool.js';
import type { RuleFault } from './rule-faults.js';

/** What happens to a tool whatever its arguments, and what rules on arguments and effects can make of that. */
export function reportOn(tool: ToolDefinition, site: Site, policy: Policy<unknown>) {
  const rules = policy.rulesFor(tool).filter((rule) => rule.rule.callers || !rule.excludes(tool));
  const always = rules.filter(
    ({ rule }) => !(rule.when || rule.callers || rule.does || rule.only || rule.after),
  );
  const verdictWith = (more: typeof rules) =>
    decide(findingsIn([...always, ...more].map((rule) => ({ rule, matched: true }))), [], policy.fallback)
      .action;
  const verdict = verdictWith([]);
  return {
    name: tool.name,
    verdict,
    sometimes: [...new Set(rules.map((rule) => verdictWith([rule])))].filter((action) => action !== verdict),
    arguments: Object.keys(asObject(tool.inputSchema.properties)),
    described: descriptionsOf(tool, site, policy.descriptions).length > 0,
  };
}

/** Ways in which common commands lose work. */
const ENDINGS = [
  'reset --hard',
  '--hard',
  '-D main',
  '--force',
  '-fd',
  '-rf src',
  '-- .',
  'clear',
  '. -delete',
];

/** A prefix allows any further words. Unless a rule on effects stops it, some of those lose work. */
export async function discardsThrough(
  { rule, label }: PolicyRule<unknown>,
  policy: Policy<unknown>,
): Promise<RuleFault[]> {
  const isGuarded = policy.rules.some(
    ({ action, rule }) => action !== 'allow' && /discard/.test(Object.keys(rule.does ?? {}).join()),
  );
  if (!rule.allow || isGuarded) return [];
  const faults: RuleFault[] = [];
  const shell = new Policy([], undefined, { '*': { shell: 'command' } });
  const call = { tool: { server: '', name: '', inputSchema: {} }, site: { local: false, cwd: '/project' } };
  for (const prefix of Object.values(rule.when ?? {}).flatMap(({ command }) => asList(command))) {
    for (const command of ENDINGS.map((ending) => `${prefix} ${ending}`)) {
      const kinds = (await shell.effectsOf({ ...call, arguments: { command } })).map(({ kind }) => kind);
      if (!kinds.includes('discard') || kinds.includes('other')) continue;
      faults.push({
        message: `"${prefix}" in ${label} also allows "${command}", which discards work.`,
        fix: 'Allow by effects with "does", or add { "ask": "*", "does": { "discard": true } }.',
      });
      break;
    }
  }
  return faults;
}
