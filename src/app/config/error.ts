import { UsageError } from '../../base/errors.js';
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
