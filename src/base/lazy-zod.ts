import { createRequire } from 'node:module';
import type * as Zod from 'zod';
import { lazy } from './lazy.js';

const zod = lazy((): typeof Zod => createRequire(import.meta.url)('zod'));

/** Zod, loaded at its first use. That takes as long as a whole hook, so a module that every start imports takes it from here. */
export const z = new Proxy({} as typeof Zod, { get: (_, name: keyof typeof Zod) => zod()[name] });
