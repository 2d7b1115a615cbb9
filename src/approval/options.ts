import * as z from 'zod';
import { Policy } from '../policy/policy.js';
import { PolicyRule } from '../policy/policy-rule.js';
import { type RuleOf, strictest } from '../policy/rule.js';
import { ruleSchema, toolPattern } from '../policy/schema.js';

export interface StrategyOptionsOf<Via> {
  /** Short for allow rules. */
  autoApproveTools?: string[];
  /** Short for ask rules, which beat `autoApproveTools`. */
  requireApprovalTools?: string[];
  /** Short for deny rules, which beat both. */
  denyTools?: string[];
  /** Short for `default: 'allow'`. */
  autoApproveIfNoRules?: boolean;
  rules?: RuleOf<Via>[];
  /** What happens when no rule matches. `ask` unless set. */
  default?: 'allow' | 'ask' | 'deny';
}

const SHORTHANDS = { autoApproveTools: 'allow', requireApprovalTools: 'ask', denyTools: 'deny' } as const;

/** @internal Checked as strictly as a config, since a typo must not void a rule. */
export function policyFrom<Via>(
  options: StrategyOptionsOf<Via>,
  isVia: (value: unknown) => boolean,
): Policy<Via> {
  if (Object.keys(options).length === 0) return new Policy([]);
  const patterns = z.array(toolPattern).optional();
  const checked = z
    .object({
      autoApproveTools: patterns,
      requireApprovalTools: patterns,
      denyTools: patterns,
      autoApproveIfNoRules: z.boolean().optional(),
      rules: z.array(ruleSchema(z.custom<Via>(isVia, 'Expected an ApprovalStrategy'))).optional(),
      default: z.enum(['allow', 'ask', 'deny']).optional(),
    })
    .safeParse(options);
  if (!checked.success)
    throw new TypeError(`The strategy's options are not valid:\n${z.prettifyError(checked.error)}`);

  const { data } = checked;
  const folder = process.cwd();
  const short = Object.entries(SHORTHANDS).flatMap(([name, action]) => {
    const tools = data[name as keyof typeof SHORTHANDS];
    return tools?.length ? new PolicyRule<Via>({ [action]: tools }, name, folder) : [];
  });
  const fallback = strictest([data.default, data.autoApproveIfNoRules ? 'allow' : undefined]);
  return new Policy([...Policy.from<Via>(data.rules ?? [], fallback, folder).rules, ...short], fallback);
}
