import { denies } from '../approval/route.js';
import type { Config } from '../config/load.js';
import { messageOf } from '../errors.js';
import { dryRun } from '../gate/dry-run.js';
import { parseJson } from '../json/parse.js';
import { schemaFaults } from '../json/schema-faults.js';
import { isObject, type JsonObject } from '../json/values.js';
import { labelsOf, reasonsOf } from '../policy/verdict.js';
import { AnswerError } from '../requests/answers.js';
import type { LiveRequest } from '../requests/request.js';
import { argumentsFrom } from './inputs.js';
import type { Faults, Input } from './views.js';

/** Only the config that asked can say. Under another, the rules still meet the call before it runs. */
async function ruleFaults(args: JsonObject, request: LiveRequest, config: Config): Promise<Faults> {
  if (request.payload.config !== config.file) return [];
  const { tool, site } = request.payload;
  const verdict = await dryRun(config)({ tool, site, caller: request.caller, arguments: args });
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
