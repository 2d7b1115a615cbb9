import { homedir } from 'node:os';

export function expandHome(text: string): string {
  return /^~(?:$|[\\/])/.test(text) ? homedir() + text.slice(1) : text;
}
