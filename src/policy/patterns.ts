/** `*` stands for any run of characters. Linear in the name, which comes from a server. */
export function wildcardMatches(pattern: string, name: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return name === pattern;
  if (!name.startsWith(first)) return false;
  let at = first.length;
  for (const piece of middle) {
    const found = name.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return name.length - at >= last.length && name.endsWith(last);
}

/** `server/tool`, or `tool` for that tool on any server. A tool's own name may hold slashes. */
export function splitPattern(pattern: string): { server: string; name: string } {
  const slash = pattern.indexOf('/');
  return slash < 0
    ? { server: '*', name: pattern }
    : { server: pattern.slice(0, slash), name: pattern.slice(slash + 1) };
}

export function patternMatches(pattern: string, tool: { server: string; name: string }): boolean {
  const { server, name } = splitPattern(pattern);
  return wildcardMatches(server, tool.server) && wildcardMatches(name, tool.name);
}
