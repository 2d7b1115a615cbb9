import { type Effect, unjudged } from '../effect.js';
import { readSql } from './read.js';

export async function effectsOfSql(sql: string, spend: (points: number) => void): Promise<Effect[]> {
  return (await readSql(sql, spend)).flatMap(({ kinds, doubt }) => [
    ...[...kinds].map((kind): Effect => ({ kind: kind === 'read' ? 'read' : 'write' })),
    ...(doubt ? [unjudged(doubt)] : []),
  ]);
}
