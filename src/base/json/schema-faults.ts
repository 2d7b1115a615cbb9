import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker';
import { messageOf } from '../errors.js';
import { type JsonObject, stringify } from './values.js';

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

/** What is wrong with a value, in plain words. An empty path stands for the whole. */
export function schemaFaults(args: unknown, inputSchema: JsonObject): { path: string[]; text: string }[] {
  let report: string | undefined;
  try {
    const validator = new CfWorkerJsonSchemaValidator({ shortcircuit: false }).getValidator(inputSchema);
    report = validator(JSON.parse(stringify(args))).errorMessage;
  } catch (error) {
    return [
      {
        path: [],
        text: `It cannot be checked, as the tool's schema is not usable: ${messageOf(error)}`,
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
