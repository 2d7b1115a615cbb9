import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker';
import type { Config } from '../config/load.js';
import { messageOf } from '../errors.js';
import { parseJson } from '../json/parse.js';
import { isObject, type JsonObject, stringify } from '../json/values.js';
import { labelsOf, reasonsOf } from '../policy/verdict.js';
import { AnswerError } from '../requests/answers.js';
import { denies, verdictOn } from '../requests/rejudge.js';
import type { LiveRequest } from '../requests/request.js';
import { builtInRulesFor } from '../runtime.js';
import { argumentsFrom } from './inputs.js';
import type { Faults, Input } from './views.js';

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a [list]',
  object: 'an {object}',
};
const typesIn = (list: string) =>
  list
    .split('", "')
    .map((type) => TYPES[type] ?? type)
    .join(' or ');

/** The validator's sentences, and ours for them. */
const PLAIN_WORDS: [RegExp, (detail: string) => string][] = [
  [/^Instance type .* Expected "(.*)"\.$/, (types) => `Must be ${typesIn(types)}.`],
  [/^Instance does not have required property (".*")\.$/, (name) => `The tool needs ${name}.`],
  [
    /^Instance does not match any of \[(.*)\]\.$/,
    (list) => `Must be one of ${list.replaceAll('","', '", "')}.`,
  ],
  [/ is less than (?:or equal to +)(\S+)\.$/, (least) => `Must be more than ${least}.`],
  [/ is less than +(\S+)\.$/, (least) => `Must be at least ${least}.`],
  [/ is greater than (?:or equal to +)(\S+)\.$/, (most) => `Must be less than ${most}.`],
  [/ is greater than +(\S+)\.$/, (most) => `Must be at most ${most}.`],
  [/^(?:String|Array) .* < (\d+)\)\.$/, (least) => `Too short: its length must be at least ${least}.`],
  [/^(?:String|Array) .* > (\d+)\)\.$/, (most) => `Too long: its length must be at most ${most}.`],
  [/^String does not match format "(.*)"\.$/, (format) => `Must be a valid ${format}.`],
  [/^False boolean schema/, () => 'The tool does not take this.'],
];
/** These only say that a fault follows. */
const LEADS_IN = /^(?:Property "|Items did not|A subschema)/;

function plainly(sentence: string): string {
  for (const [pattern, say] of PLAIN_WORDS) {
    const match = pattern.exec(sentence);
    if (match) return say(match[1] ?? '');
  }
  return 'Not in a form that the tool takes.';
}

function schemaFaults(args: JsonObject, inputSchema: JsonObject): Faults {
  let report: string | undefined;
  try {
    const validator = new CfWorkerJsonSchemaValidator({ shortcircuit: false }).getValidator(inputSchema);
    report = validator(JSON.parse(stringify(args))).errorMessage;
  } catch (error) {
    return [
      {
        path: [],
        text: `The edit cannot be checked, as the tool's schema is not usable: ${messageOf(error)}`,
      },
    ];
  }
  if (report === undefined) return [];
  const faults = [...report.matchAll(/(?:^|; )#(\S*): (.*?)(?=; #\S*: |$)/gs)]
    .filter(([, , sentence = '']) => !LEADS_IN.test(sentence))
    .map(([, pointer = '', sentence = '']) => ({
      path: pointer
        .split('/')
        .slice(1)
        .map((key) => decodeURI(key).replaceAll('~1', '/').replaceAll('~0', '~')),
      text: plainly(sentence),
    }));
  return faults.length > 0 ? faults : [{ path: [], text: plainly(report) }];
}

/** Only the config that asked can say. Under another, the rules still meet the call before it runs. */
async function ruleFaults(args: JsonObject, request: LiveRequest, config: Config): Promise<Faults> {
  if (request.payload.config !== config.file) return [];
  const guards = await builtInRulesFor(config)(args, request.payload.site);
  const policy = config.strategy.judge.policyWith(config.policy);
  const verdict = await verdictOn(request, args, policy, guards);
  if (!denies(verdict, config)) return [];
  return [{ path: [], text: `Refused by ${labelsOf(verdict)}. ${reasonsOf(verdict) ?? ''}`.trim() }];
}

function argumentsIn(text: string): { args: JsonObject; faults: Faults } {
  let args: unknown;
  try {
    args = parseJson(text, { uniqueKeys: true });
  } catch (error) {
    throw new AnswerError(`The edited arguments cannot be read: ${messageOf(error)}`);
  }
  if (!isObject(args)) throw new AnswerError('The edited arguments must be a JSON object.');
  return { args, faults: [] };
}

/** Arguments as a person typed them, by field or as JSON, checked against the tool's schema and the rules. */
export async function readEdit(
  edit: Input[] | string,
  request: LiveRequest,
  config: Config,
): Promise<{ args: JsonObject; faults: Faults }> {
  const { args, faults } = typeof edit === 'string' ? argumentsIn(edit) : argumentsFrom(edit);
  if (faults.length > 0) return { args, faults };
  const misfits = schemaFaults(args, request.payload.tool.inputSchema);
  return { args, faults: misfits.length > 0 ? misfits : await ruleFaults(args, request, config) };
}
