import type { ProgramTable } from './table.js';
import type { Use } from './use.js';

export type { Role } from './table.js';
export type Program = ProgramTable<Use>;
export type Programs = Record<string, Program>;
