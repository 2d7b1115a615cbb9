import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker';
import { messageOf } from '../errors.js';
import { AnswerError } from '../inbox/answers.js';
import { parseJson } from '../json/parse.js';
import { isObject, type JsonObject } from '../json/values.js';

/** Arguments as a person typed them, checked against the tool's schema. */
export function readEdit(text: string, inputSchema: JsonObject): JsonObject {
  let edited: unknown;
  try {
    edited = parseJson(text, { uniqueKeys: true });
  } catch (error) {
    throw new AnswerError(`The edited arguments cannot be read: ${messageOf(error)}`);
  }
  if (!isObject(edited)) throw new AnswerError('The edited arguments must be a JSON object.');
  let fault: string | undefined;
  try {
    fault = new CfWorkerJsonSchemaValidator().getValidator(inputSchema)(JSON.parse(text)).errorMessage;
  } catch (error) {
    throw new AnswerError(
      `The edit cannot be checked, as the tool's schema is not usable: ${messageOf(error)}`,
    );
  }
  if (fault) throw new AnswerError(`The edited arguments do not fit the tool's schema: ${fault}`);
  return edited;
}
