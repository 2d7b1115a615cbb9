import { allOf, type Condition, Doubt } from '../../call/condition.js';
import { glob } from '../../effects/places/glob.js';
import { SECRET_FILES } from '../../effects/secrets/names.js';

/** A file is a secret by its name, or because a look at its place or its text has found it to be one. */
export function secret(wanted: boolean): Condition {
  const [listed, excepted] = [glob(SECRET_FILES.glob, '/'), glob(SECRET_FILES.not.glob, '/')];
  return {
    get clues() {
      return listed.clues && excepted.clues && [...listed.clues, ...excepted.clues];
    },
    test(item, reading) {
      if (reading.effect?.isSecret) return wanted;
      const certain = reading.certain === wanted;
      const isExcepted = excepted.test(item, { ...reading, certain: !certain });
      const isSecret = allOf([
        listed.test(item, { ...reading, certain }),
        isExcepted instanceof Doubt ? isExcepted : !isExcepted,
      ]);
      return isSecret instanceof Doubt ? isSecret : isSecret === wanted;
    },
  };
}
