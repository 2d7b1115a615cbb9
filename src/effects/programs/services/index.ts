import type { Programs } from '../program.js';

export const SERVICES: Programs[] = [];
