import { adviceOf } from '../../../base/errors.js';
import { loadConfig } from '../../config/load.js';

export interface Problem {
  level: 'error' | 'warning';
  message: string;
  fix?: string;
}

/** For a server or a hook that starts with another config than the one being examined. */
export async function usesOtherConfig(what: string, file: string): Promise<Problem> {
  const fault = await loadConfig(file).then(() => undefined, adviceOf);
  return {
    level: fault ? 'error' : 'warning',
    message: `${what} uses another config. ${fault ?? ''}`.trim(),
    fix: `Run: doctor --config "${file}"`,
  };
}
