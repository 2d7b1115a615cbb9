import { messageOf, UsageError, UserError } from '../../base/errors.js';
import type { Path, Source } from '../../base/json/jsonc.js';

export function configError(source: Source, path: Path, cause: string, hint?: string): UsageError {
  const place = path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
    .join('')
    .replace(/^\./, '');
  return new UsageError(
    `${source.where(path)}: ${place && `${place}: `}${cause.replace(/[^.?]$/, '$&.')}`,
    hint,
  );
}

/** What was thrown over a value of the config, with the value's place. */
export const placed = (source: Source, path: Path, error: unknown) =>
  configError(source, path, messageOf(error), error instanceof UserError ? error.hint : undefined);
