import * as z from 'zod';
import { messageOf, UsageError } from '../errors.js';
import { readText } from './jsonc.js';
import { parseJson } from './parse.js';

/** A line that does not fit is named by its number, with `hint` to say what a line should be. */
export function readJsonLines<Line>(file: string, schema: z.ZodType<Line>, hint: string): Line[] {
  return readText(file)
    .split(/\r\n?|\n/)
    .flatMap((line, index) => {
      try {
        return line.trim() ? [schema.parse(parseJson(line.trim()))] : [];
      } catch (error) {
        const [issue] = error instanceof z.ZodError ? error.issues : [];
        const cause = issue ? `${issue.path.join('.')}: ${issue.message}` : messageOf(error);
        throw new UsageError(`${file}:${index + 1}: ${cause}`, hint);
      }
    });
}
