import { asObject } from '../../../base/json/values.js';
import type { Site } from '../../../call/site.js';
import type { ToolDefinition } from '../../../call/tool.js';
import { descriptionsOf } from '../../../effects/describe.js';
import { findingsIn, type Policy } from '../../../policy/policy.js';
import { verdictOf } from '../../../policy/verdict.js';
import type { Config } from '../../config/load.js';
import type { Inspection } from '../inspect.js';

/** What happens to a tool whatever its arguments, and what rules on arguments and effects can make of that. */
function reportOn(tool: ToolDefinition, site: Site, policy: Policy<unknown>) {
  const rules = policy.rulesFor(tool).filter((rule) => rule.rule.callers || !rule.excludes(tool));
  const always = rules.filter(
    ({ rule }) => !(rule.when || rule.callers || rule.does || rule.only || rule.after),
  );
  const verdictWith = (more: typeof rules) =>
    verdictOf(findingsIn([...always, ...more].map((rule) => ({ rule, matched: true }))), [], policy.fallback)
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

export const reportOnServer = ({ policy }: Config, { spec, tools, error }: Inspection) => ({
  name: spec.name,
  error,
  tools: tools.map((tool) => reportOn(tool, spec.site, policy)),
});
