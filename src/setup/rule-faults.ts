import { asList, asObject } from '../json/values.js';
import { divisionsOf, patternMatches, wildcardMatches } from '../policy/patterns.js';
import type { PolicyRule } from '../policy/policy-rule.js';
import { schemasAt } from '../policy/schemas.js';
import { didYouMean } from '../text/nearest.js';
import { labelOf, type ToolDefinition } from '../tools/tool.js';

export interface RuleFault {
  message: string;
  fix: string;
}

const declares = (tool: ToolDefinition, name: string) => schemasAt(tool.inputSchema, name).length > 0;

function isOptional({ inputSchema }: ToolDefinition, name: string): boolean {
  const keys = name.split('.');
  const requiredAt = (depth: number) => {
    const parents = depth === 0 ? [inputSchema] : schemasAt(inputSchema, keys.slice(0, depth).join('.'));
    return parents.some((parent) =>
      [parent, asObject(parent).items].some((schema) =>
        asList(asObject(schema).required).includes(keys[depth]),
      ),
    );
  };
  return (
    !keys.every((_, depth) => requiredAt(depth)) &&
    schemasAt(inputSchema, name).every((schema) => asObject(schema).default == null)
  );
}

/** What the servers' real tools show to be wrong with a rule. Nothing is known of the `silent` servers' tools. */
export function faultsIn(rule: PolicyRule<unknown>, tools: ToolDefinition[], silent: string[]): RuleFault[] {
  const mayBeSilent = (pattern: string) =>
    silent.some((server) => divisionsOf(pattern).some((part) => wildcardMatches(part.server, server)));
  const faults = rule.patterns
    .filter((pattern) => !mayBeSilent(pattern) && !tools.some((tool) => patternMatches(pattern, tool)))
    .map((pattern) => ({
      message: `"${pattern}" in ${rule.label} matches no tool.`,
      fix:
        didYouMean(
          pattern,
          tools.map((tool) => (pattern.includes('/') ? labelOf(tool) : tool.name)),
        ) ?? "Use the server's name and the tool's own name, as listed above.",
    }));
  const named = tools.filter((tool) => rule.names(tool));
  if (named.length === 0) return faults;

  for (const [argument, conditions] of Object.entries(rule.rule.when ?? {})) {
    const choices = argument.split('|');
    if (
      !named.some((tool) => choices.some((name) => declares(tool, name))) &&
      !rule.patterns.some(mayBeSilent)
    ) {
      const known = [...new Set(named.flatMap((tool) => Object.keys(asObject(tool.inputSchema.properties))))];
      faults.push({
        message: `No tool of ${rule.label} has the argument "${argument}".`,
        fix: didYouMean(argument, known) ?? `They have: ${known.join(', ') || 'none'}.`,
      });
    }
    const evading = named.filter((tool) => {
      const declared = choices.filter((name) => declares(tool, name));
      return declared.length > 0 && declared.every((name) => isOptional(tool, name));
    });
    if (rule.action === 'deny' && !conditions.not && conditions.present === undefined && evading[0]) {
      faults.push({
        message: `A call of ${labelOf(evading[0])} evades ${rule.label} by leaving out "${argument}", which is optional.`,
        fix: `If the server's own choice could be a denied value, add a rule with "when": { "${argument}": { "present": false } }.`,
      });
    }
  }
  return faults;
}
