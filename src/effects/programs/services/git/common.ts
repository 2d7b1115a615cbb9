import type { Program } from '../../program.js';

export const changing = (flags: string, rest?: Program): Program => ({
  flags,
  operands: 'text',
  does: 'write',
  ...rest,
});

export const discarding = (what: string): Program => ({
  syntax: 'none',
  operands: 'text',
  does: 'write',
  more: (use) => use.discard(what),
});
