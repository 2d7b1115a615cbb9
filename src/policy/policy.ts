import { digest } from '../json/digest.js';
import { asList, type JsonObject, mapValues } from '../json/values.js';
import type { ToolDefinition } from '../tools/tool.js';
import { type Memo, OverBudget } from './budget.js';
import type { Site } from './conditions/condition.js';
import { patternMatches, wildcardMatches } from './patterns.js';
import { type Action, actionOf, type RuleOf, strictest } from './rule.js';
import type { Finding } from './verdict.js';
import { compileWhen, type When } from './when.js';

export interface Subject {
  tool: ToolDefinition;
  arguments: JsonObject;
  caller?: string;
  site?: Site;
  memo?: Memo;
}

/** How one rule that names the tool came out. */
export interface Trial<Via> {
  rule: PolicyRule<Via>;
  matched: boolean;
  /** Why it did not match, or why it matched in doubt. */
  note?: string;
}

/** The values that the MCP schema gives to hints that a tool leaves out or garbles. */
function hintsOf({ annotations = {} }: ToolDefinition): JsonObject {
  const readOnlyHint = annotations.readOnlyHint === true;
  const defaults = {
    readOnlyHint,
    destructiveHint: !readOnlyHint,
    idempotentHint: false,
    openWorldHint: true,
  };
  const hints = mapValues(defaults, (value, name) =>
    typeof annotations[name] === 'boolean' ? annotations[name] : value,
  );
  return { ...annotations, ...hints };
}

export class PolicyRule<Via> {
  readonly action: Action;
  readonly patterns: string[];
  readonly label: string;
  /** Whether its conditions, if it has any, are compiled. */
  ready: boolean;
  /** Whether it is only for some callers or hints. Rules differ in shape, which makes reading their keys slow. */
  readonly #selective: boolean;
  #id?: string;
  #when?: When;

  constructor(
    readonly rule: RuleOf<Via>,
    name: string,
    readonly configFolder: string,
  ) {
    this.action = actionOf(rule);
    this.patterns = asList(rule[this.action]);
    this.ready = !rule.when;
    this.#selective = rule.callers !== undefined || rule.annotations !== undefined;
    const more = this.patterns.length > 3 ? ', …' : '';
    this.label = `${name} (${this.action} ${this.patterns.slice(0, 3).join(', ')}${more})`;
  }

  /** A digest of what it matches, so that grants and counts outlast a reordering of the rules. */
  get id(): string {
    const { when, annotations, callers, limit } = this.rule;
    this.#id ??= digest([this.action, this.patterns, when, annotations, callers, limit]).slice(0, 16);
    return this.#id;
  }

  async prepare(): Promise<void> {
    if (this.rule.when) this.#when ??= await compileWhen(this.rule.when, this.configFolder);
    this.ready = true;
  }

  names(tool: ToolDefinition): boolean {
    return this.patterns.some((pattern) => patternMatches(pattern, tool));
  }

  /** Why the rule is not for this tool's hints or this caller, if it is not. */
  excludes(tool: ToolDefinition, caller?: string): string | undefined {
    if (!this.#selective) return undefined;
    const { annotations, callers } = this.rule;
    if (callers && !asList(callers).some((pattern) => wildcardMatches(pattern, caller ?? ''))) {
      return 'it is for other callers';
    }
    const hint =
      annotations && Object.keys(annotations).find((key) => hintsOf(tool)[key] !== annotations[key]);
    return hint && `the tool's ${hint} is not ${annotations?.[hint]}`;
  }

  async tryArguments(args: JsonObject, inputSchema: JsonObject, site: Site, memo: Memo): Promise<Trial<Via>> {
    if (!this.ready) throw new Error(`${this.label} was used before it was prepared`);
    if (!this.#when) return { rule: this, matched: true };
    const { matched, note } = await this.#when(args, inputSchema, {
      site,
      memo,
      certain: this.action === 'allow',
    });
    return { rule: this, matched, note };
  }

  /** How it comes out when the call's arguments cannot be judged at all. */
  inDoubt(advice: string): Trial<Via> {
    const names = Object.keys(this.rule.when ?? {}).join('|');
    if (!names) return { rule: this, matched: true };
    return { rule: this, matched: this.action !== 'allow', note: `"${names}" cannot be judged: ${advice}` };
  }
}

export function findingsIn<Via>(trials: Trial<Via>[]): Finding<Via>[] {
  return trials
    .filter(({ matched }) => matched)
    .map(({ rule: { id, action, label, rule }, note }) => {
      const { reason, via, remember, limit, approvers, quorum } = rule;
      if (action !== 'deny' || note === undefined)
        return { id, action, label, reason, doubt: note, via, remember, limit, approvers, quorum };
      // The rule's reason speaks of a call that is known to match.
      return rule.doubt === 'ask'
        ? { id, action: 'ask', label, doubt: note, needsPerson: true, mayBeDenied: true }
        : { id, action, label, doubt: note };
    });
}

/** A set of rules. Their order never matters. */
export class Policy<Via> {
  readonly #byTool = new WeakMap<ToolDefinition, PolicyRule<Via>[]>();

  constructor(
    readonly rules: PolicyRule<Via>[],
    readonly fallback?: Action,
  ) {}

  static from<Via>(rules: RuleOf<Via>[], fallback: Action | undefined, configFolder: string): Policy<Via> {
    return new Policy(
      rules.map((rule, index) => new PolicyRule(rule, `rule ${index + 1}`, configFolder)),
      fallback,
    );
  }

  mergedWith(other: Policy<Via>): Policy<Via> {
    return new Policy([...this.rules, ...other.rules], strictest([this.fallback, other.fallback]));
  }

  rulesFor(tool: ToolDefinition): PolicyRule<Via>[] {
    const rules = this.#byTool.get(tool) ?? this.rules.filter((rule) => rule.names(tool));
    this.#byTool.set(tool, rules);
    return rules;
  }

  hides(tool: ToolDefinition, caller?: string): boolean {
    return this.rulesFor(tool).some((rule) => rule.rule.hide && !rule.excludes(tool, caller));
  }

  /** Tries every rule that names the tool. */
  async try({
    tool,
    arguments: args,
    caller,
    site = { local: true },
    memo = new Map(),
  }: Subject): Promise<Trial<Via>[]> {
    const rules = this.rulesFor(tool);
    for (const rule of rules) if (!rule.ready) await rule.prepare();
    const excluded = (rule: PolicyRule<Via>) => {
      const note = rule.excludes(tool, caller);
      return note ? { rule, matched: false, note } : undefined;
    };
    try {
      const trials: Trial<Via>[] = [];
      for (const rule of rules)
        trials.push(excluded(rule) ?? (await rule.tryArguments(args, tool.inputSchema, site, memo)));
      return trials;
    } catch (error) {
      if (!(error instanceof OverBudget)) throw error;
      // Even the rules that were tried in time, so that their order does not matter.
      return rules.map((rule) => excluded(rule) ?? rule.inDoubt(error.message));
    }
  }
}
