import { asList, asObject, type JsonObject } from '../../base/json/values.js';
import { named, type PastCall } from '../past-call.js';

function read(line: JsonObject, calls: Map<unknown, PastCall>, made: Partial<PastCall>): void {
  for (const block of asList(asObject(line.message).content).map(asObject)) {
    if (block.type === 'tool_use')
      calls.set(block.id, {
        ...made,
        ...named('claude-code', String(block.name)),
        arguments: asObject(block.input),
      });
    const call = block.type === 'tool_result' && block.is_error ? calls.get(block.tool_use_id) : undefined;
    if (call && /user doesn't want|rejected|denied/i.test(JSON.stringify(block.content))) call.refused = true;
  }
}

export const CLAUDE_CODE_TRANSCRIPTS = {
  variable: 'CLAUDE_CONFIG_DIR',
  home: '.claude',
  folder: 'projects',
  read,
};
