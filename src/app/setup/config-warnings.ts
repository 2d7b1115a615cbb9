import { asList } from '../../base/json/values.js';
import { whyMatchesNothing } from '../../effects/places/glob-spelling.js';
import type { Conditions } from '../../policy/rule.js';
import { findShadows } from '../../policy/shadows.js';
import type { Config } from '../config/load.js';

const globsIn = ({ glob, not }: Conditions): string[] => [...asList(glob), ...(not ? globsIn(not) : [])];

function emptyGlobs({ policy }: Config): { index: number; message: string }[] {
  return policy.rules.flatMap(({ rule, label }, index) =>
    [...Object.values(rule.when ?? {}), ...Object.values(rule.does ?? {})]
      .filter((entry) => entry !== true)
      .flatMap(globsIn)
      .flatMap((glob) => {
        const why = whyMatchesNothing(glob);
        return why
          ? { index, message: `The glob "${glob}" in ${label} does not match what it seems to: ${why}.` }
          : [];
      }),
  );
}

export function warningsOf(config: Config): string[] {
  const { warnings, policy, source } = config;
  const ofRules = [...findShadows(policy.rules), ...emptyGlobs(config)].filter(
    ({ index }) => index < (config.written.rules?.length ?? 0),
  );
  return [
    ...warnings,
    ...ofRules.map(({ index, message }) => `${source.where(['rules', index])}: ${message}`),
  ];
}
