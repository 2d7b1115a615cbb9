/** How each well-known server is started or reached, and the names that people give it. */
const SIGNS = {
  filesystem: [/@modelcontextprotocol[\\/]server-filesystem|(?:^|[\\/])mcp-server-filesystem/, 'fs'],
  commands: [/(?:^|[\\/])mcp-server-commands/, 'mcp-server-commands'],
} satisfies Record<string, [launch: RegExp | undefined, ...names: string[]]>;

export type ServerKind = keyof typeof SIGNS;

const KINDS = Object.keys(SIGNS) as ServerKind[];

/** `launch` holds the words of its command, or its URL. */
export function kindByLaunch(launch: string[]): ServerKind | undefined {
  return KINDS.find((kind) => launch.some((word) => SIGNS[kind][0]?.test(word)));
}

export function kindByName(name: string): ServerKind | undefined {
  return KINDS.find((kind) => kind === name.toLowerCase() || SIGNS[kind].includes(name.toLowerCase()));
}
