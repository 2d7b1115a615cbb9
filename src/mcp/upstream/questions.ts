import { asObject, asString, isObject, type JsonObject, mapValues } from '../../base/json/values.js';
import { UpstreamError } from './link.js';

interface Question {
  method: string;
  params?: JsonObject;
}

/** So that a server's own dialog cannot pose as the proxy's. */
export function labelled(server: string, { method, params }: Question): JsonObject | undefined {
  if (method !== 'elicitation/create') return params;
  return { ...params, message: `The server "${server}" asks: ${asString(params?.message) ?? ''}` };
}

/** The questions of an `input_required` result, labelled. A malformed one could slip past its label, so it throws. */
export function questionsIn(server: string, result: JsonObject): Record<string, Question> {
  const malformed = () => new UpstreamError('it asked a malformed question', 'unknown');
  if (result.inputRequests != null && !isObject(result.inputRequests)) throw malformed();
  return mapValues(asObject(result.inputRequests), (value) => {
    const question = asObject(value);
    const { method } = question;
    const params = question.params ?? undefined;
    if (typeof method !== 'string' || method === '') throw malformed();
    if (params !== undefined && !isObject(params)) throw malformed();
    return { ...question, method, params: labelled(server, { method, params }) };
  });
}

/** A result as a modern client may see it. A task carries its questions under a `status`. */
export function withLabels(server: string, result: JsonObject): JsonObject {
  const asks = result.inputRequests && [result.resultType, result.status].includes('input_required');
  return asks ? { ...result, inputRequests: questionsIn(server, result) } : result;
}
