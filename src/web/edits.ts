import { type Onlooker, questionIfEdited } from '../approval/redraw.js';
import { messageOf } from '../base/errors.js';
import { parseJson } from '../base/json/parse.js';
import { schemaFaults } from '../base/json/schema-faults.js';
import { isObject, type JsonObject } from '../base/json/values.js';
import { descriptionsOf, neededArguments } from '../effects/describe.js';
import { AnswerError } from '../inbox/requests/answers.js';
import type { LiveRequest, Question } from '../inbox/requests/request.js';
import type { Judgement } from '../policy/judgement.js';
import { argumentsFrom } from './inputs.js';
import type { Faults, Input } from './views.js';

/** A client's own tool has no schema, so an argument that says what it does must at least stay of its kind. */
async function shapeFaults(
  args: JsonObject,
  { payload }: LiveRequest,
  judgement: Judgement,
): Promise<Faults> {
  if (payload.tool.inputSchema.properties || !(await judgement.effects()).some(({ doubt }) => doubt))
    return [];
  const needed = neededArguments(descriptionsOf(payload.tool, payload.site, payload.descriptions ?? {}));
  return Object.entries(payload.original)
    .filter(
      ([name, value]) => needed.includes(name) && typeof value === 'string' && typeof args[name] !== 'string',
    )
    .map(([name]) => ({ path: [], text: `The tool needs "${name}" as text.` }));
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
  onlooker: Onlooker,
): Promise<{ faults: Faults; question?: Question }> {
  const { args, faults } = typeof edit === 'string' ? argumentsIn(edit) : argumentsFrom(edit);
  if (faults.length === 0) faults.push(...schemaFaults(args, request.payload.tool.inputSchema));
  if (faults.length > 0) return { faults };
  const { question, judgement, refusal } = await questionIfEdited(onlooker, request, args);
  faults.push(...(await shapeFaults(args, request, judgement)));
  if (refusal && faults.length === 0) faults.push({ path: [], text: refusal });
  return faults.length > 0 ? { faults } : { faults, question };
}
