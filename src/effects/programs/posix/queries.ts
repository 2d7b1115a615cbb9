import type { Arg } from '../../shell/arg.js';
import { anyWords, printsEnvironment } from '../common.js';
import type { Program, Programs } from '../program.js';
import type { Use } from '../use.js';
import { textOf, withHelp } from './common.js';

/** A name that is neither a field nor the start of a string. */
const calls = (names: string) => new RegExp(`(?<![\\w."])(?:${names})\\b`);

function checkFilter(use: Use, filter: Arg | undefined, loads: RegExp): void {
  const text = filter ? textOf(filter) : '';
  if (text === undefined || loads.test(text)) use.doubt('give it a literal filter that loads no file');
  else if (calls('env|ENV|strenv|envsubst').test(text)) printsEnvironment(use);
}

const JQ_FLAGS = `-a -c -C -e -j -M -n -r -R -S --ascii-output --color-output --compact-output --exit-status --join-output
  --monochrome-output --null-input --raw-input --raw-output --raw-output0 --seq --slurp --sort-keys --stream --tab`;

const { jq: JQ = {} } = withHelp({
  jq: {
    flags: `${JQ_FLAGS} -s --args --jsonargs --unbuffered`,
    text: '--indent',
    code: '-f --from-file -L --library-path --run-tests',
    operands: ['text', 'read'],
    more: (use) => checkFilter(use, use.operands[0], calls('(?:import|include)(?=\\s*["#])|modulemeta')),
  },
});

/** Takes out the options that have two values, a name and then a text or a file. */
function jq(use: Use): void {
  const rest: Arg[] = [];
  for (let at = 0; at < use.args.length; at++) {
    const [option, name, value] = use.args.slice(at, at + 3) as [Arg, Arg?, Arg?];
    const takesTwo = /^--(?:arg|argjson|slurpfile|rawfile)$/.test(option.value ?? '');
    if (
      takesTwo &&
      name &&
      value &&
      !name.splits &&
      !value.splits &&
      !rest.some((arg) => arg.value === '--')
    ) {
      if (option.value?.endsWith('file')) use.path('read', value);
      at += 2;
    } else rest.push(option);
  }
  use.nested.continueAs(JQ, rest);
}

/** Two programs have this name. One takes its first word for a file if there is such a file. */
const YQ: Program = {
  flags: `${JQ_FLAGS} -i -N -P -y -Y --in-place --inplace --no-colors --no-doc --prettyPrint --yaml-output`,
  text: '-I -o -p --indent --input-format --output-format',
  code: '-f -s -L --expression --from-file --split-exp --split-exp-file',
  operands: 'text',
  more(use) {
    const hasCommand = /^(?:e|ea|eval|eval-all)$/.test(use.operands[0]?.value ?? '');
    const [filter, ...files] = use.operands.slice(hasCommand ? 1 : 0);
    checkFilter(
      use,
      filter,
      calls('(?:str|xml_?)?load\\w*|eval|system|import|include|modulemeta|split_?[dD]oc'),
    );
    for (const file of filter && /^[^\s=|(]+$/.test(filter.start) ? [filter, ...files] : files) {
      use.path('read', file);
      if (use.has('-i --in-place --inplace')) use.path('write', file);
    }
  },
};

export const QUERIES: Programs = { jq: anyWords(jq), yq: YQ };
