import type { Programs } from '../program.js';

export const RUNNERS: Programs[] = [];
