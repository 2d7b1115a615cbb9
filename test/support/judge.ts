import { evaluate } from '../../src/policy/evaluate.js';
import { Policy } from '../../src/policy/policy.js';

/** Whether one rule with this `when` matches the arguments. */
export async function ruleMatches(
  action,
  when,
  args,
  { site = { local: true }, inputSchema = {}, folder = '/' } = {},
) {
  const policy = Policy.from([{ [action]: '*', when }], undefined, folder);
  const { trials } = await evaluate(
    policy,
    { tool: { server: 's', name: 't', inputSchema }, arguments: args, site },
    [],
  );
  return trials[0].matched;
}

export const allows = (conditions, value, options = undefined) =>
  ruleMatches('allow', { x: conditions }, { x: value }, options);
export const denies = (conditions, value, options = undefined) =>
  ruleMatches('deny', { x: conditions }, { x: value }, options);
