import { LOCAL_SERVER } from './tool.js';

/** The nearest name that a rule can spell. Most names are their own. */
export function usableName(name: string): string {
  if (name === LOCAL_SERVER) return `${name}_`;
  return name
    .split('/')
    .map((part) => part.replace(/[*\p{C}]/gu, '_').trim() || '_')
    .join('/');
}

export function nameFault(name: string): string | undefined {
  if (name === LOCAL_SERVER) return `The name "${LOCAL_SERVER}" is kept for a program's own tools`;
  return name === usableName(name)
    ? undefined
    : `Rules could not name this server. Call it "${usableName(name)}"`;
}
