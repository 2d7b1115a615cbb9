import { asObject } from '../../base/json/values.js';
import { patternMatches } from '../../call/patterns.js';
import { labelOf } from '../../call/tool.js';
import { guessOf } from '../../effects/catalog/guess.js';
import { groupOf, outlineOfUndescribed, outlinesAt, outlinesOf } from '../../effects/catalog/outline.js';
import { descriptionsOf } from '../../effects/describe.js';
import { patternFor, type Surveyed } from '../../policy/choices.js';
import { type Way, waysOf } from '../../policy/outlook.js';
import type { Policy } from '../../policy/policy.js';
import { PRESET_ASK_WORDS } from '../../policy/words.js';
import type { Listing } from '../../store/listings.js';
import type { ToolRow } from '../../web/tool-views.js';

/** For every call, and for some. */
const VERBS = { allow: ['Runs', 'May run'], ask: ['Asks', 'May ask'], deny: ['Blocked', 'May be blocked'] };

/** Tells whether any of the patterns names a tool. Plain labels are looked up, since there may be many. */
export function namedBy(patterns: string[]): (tool: { server: string; name: string }) => boolean {
  const labels = new Set(patterns);
  const wide = patterns.filter((one) => one.includes('*') || !one.includes('/'));
  return (tool) => labels.has(labelOf(tool)) || wide.some((one) => patternMatches(one, tool));
}

export function surveyOf(
  { descriptions }: Policy<unknown>,
  { site, tools }: Pick<Listing, 'site' | 'tools'>,
): Surveyed[] {
  return tools.map((tool) => {
    const described = descriptionsOf(tool, site, descriptions);
    if (described.length > 0)
      return { tool, site, outlines: outlinesOf(described), group: groupOf(outlinesOf(described, false)) };
    const guess = guessOf(tool);
    return { tool, site, outlines: [outlineOfUndescribed(tool)], group: guess, guess };
  });
}

/** The mildest first, as that is the usual one. */
export const waysFor = (policy: Policy<unknown>, { tool, site, outlines }: Surveyed): Way[] =>
  outlines.flatMap((outline) =>
    outlinesAt(outline, site).flatMap((one) => waysOf(policy, tool, one).reverse()),
  );

function topicOf({ rule, isInDoubt }: Way): string[] {
  const name = rule?.rule.name;
  return name ? [isInDoubt ? 'what it cannot judge' : PRESET_ASK_WORDS[name]] : [];
}

export function waysInWords(ways: Way[]): string {
  const sentences = Object.entries(VERBS).flatMap(([action, [always, sometimes]]) => {
    const own = ways.filter((way) => way.action === action);
    const origins = new Set(
      own.filter(({ rule }) => !rule?.rule.name).map(({ rule }) => rule?.origin ?? 'default'),
    );
    // Where the default asks anyway, the preset's reasons add nothing.
    const topics = new Set(origins.has('default') ? [] : own.flatMap(topicOf));
    const isUsual =
      action === 'allow' && ways.every((way) => way.action === action || topicOf(way).length > 0);
    return [
      origins.size > 0 &&
        `${own.length === ways.length || isUsual ? always : sometimes} by ${[...origins].join(' or ')}.`,
      topics.size > 0 && `The preset asks about ${[...topics].join(' and ')}.`,
    ];
  });
  return sentences.filter(Boolean).join(' ');
}

function verdictIn(ways: Way[]): ToolRow['verdict'] {
  const [only = 'ask', other] = new Set(ways.map(({ action }) => action));
  return other ? 'depends' : only;
}

/** All of a tool's row that the rules alone decide. */
export function rowOf(policy: Policy<unknown>, surveyed: Surveyed): Omit<ToolRow, 'used' | 'asked'> {
  const { tool, site, outlines, group, guess } = surveyed;
  const ways = waysFor(policy, surveyed);
  const described = descriptionsOf(tool, site, policy.descriptions);
  return {
    server: tool.server,
    tool: tool.name,
    verdict: verdictIn(ways),
    described: guess === undefined,
    does: [...new Set(outlines.flat().map(({ kind }) => kind))],
    guess,
    group,
    says:
      outlinesOf(described, false).length === 1
        ? (described[0]?.says ?? outlines[0]?.find(({ says }) => says)?.says)
        : undefined,
    arguments: Object.keys(asObject(tool.inputSchema.properties)),
    hidden: policy.hides(tool),
    why: waysInWords(ways),
    pattern: patternFor(tool),
  };
}
