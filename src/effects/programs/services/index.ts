import type { Programs } from '../program.js';
import { GIT } from './git/index.js';

export const SERVICES: Programs[] = [{ git: GIT }];
