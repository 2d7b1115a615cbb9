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

/** The pattern divided at each of its slashes in turn, since a server's name may hold some too. */
export function divisionsOf(pattern: string): { server: string; name: string }[] {
  const divisions = [...pattern.matchAll(/\//g)].map(({ index }) => ({
    server: pattern.slice(0, index),
    name: pattern.slice(index + 1),
  }));
  return divisions.length > 0 ? divisions : [splitPattern(pattern)];
}

export function patternMatches(pattern: string, tool: { server: string; name: string }): boolean {
  return (tool.server.includes('/') ? divisionsOf(pattern) : [splitPattern(pattern)]).some(
    ({ server, name }) => wildcardMatches(server, tool.server) && wildcardMatches(name, tool.name),
  );
}

/** The tool that a label stands for. Of the servers that it may begin with, the one with the longest name has it. */
export function splitLabel(label: string, servers: string[]): { server: string; name: string } {
  const [server] = servers.filter((name) => label.startsWith(`${name}/`)).sort((a, b) => b.length - a.length);
  return server ? { server, name: label.slice(server.length + 1) } : splitPattern(label);
}
