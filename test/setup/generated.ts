// Files in each client's format, in the layouts that people and programs write.
import fc from 'fast-check';

const { constantFrom: oneOf } = fc;
const word = oneOf(
  '-y',
  'pkg@1.2',
  '',
  'a b',
  'C:\\My Files\\é',
  '--',
  '# no',
  '// no',
  '"q"',
  "it's",
  '[x]',
  '$&',
  `\${HOME}`,
  '😀',
);
const serverName = oneOf(
  'fs',
  'io.github.acme/notes',
  'My Server',
  'a.b',
  'é',
  '--',
  'local',
  'a*',
  '10',
  'q"',
  'env',
);
const table = (keys) => fc.dictionary(oneOf(...keys), word, { maxKeys: 2, noNullPrototype: true });
const some = (required, optional) =>
  fc
    .record({ ...required, ...optional }, { requiredKeys: Object.keys(required), noNullPrototype: true })
    .chain((entry) => fc.shuffledSubarray(Object.entries(entry), { minLength: Object.keys(entry).length }))
    .map(Object.fromEntries);

const command = oneOf('npx', 'C:\\Program Files\\node.exe');
const args = fc.array(word, { maxLength: 3 });
const env = table(['API_KEY', 'MODE']);
const url = oneOf('https://example.com/mcp', 'http://127.0.0.1:1/a?b=c#d');
const headers = table(['Authorization', 'X-Team']);
const timeout = oneOf(1000, 30_000);

const usual = (local = {}, remote = { url }) => [
  some({ command }, { args, env, ...local }),
  some(remote, { headers }),
];
const typed = (local) => usual({ type: oneOf('stdio'), ...local }, { type: oneOf('http', 'sse'), url });

/** Each client's key for its servers, and the entries that it takes. */
export const FORMATS = {
  'claude-desktop': ['mcpServers', usual()],
  'claude-code': ['mcpServers', typed({ timeout })],
  cursor: ['mcpServers', usual()],
  vscode: ['servers', typed(), { comments: true }],
  windsurf: ['mcpServers', usual({}, { serverUrl: url })],
  zed: ['context_servers', usual({ timeout: oneOf(10, 120) }), { comments: true }],
  gemini: ['mcpServers', usual({ timeout, trust: fc.boolean() }, { httpUrl: url }), { comments: true }],
  copilot: ['mcpServers', typed({ type: oneOf('local', 'stdio'), tools: fc.constant(['*']), timeout })],
  opencode: [
    'mcp',
    [
      some(
        { type: oneOf('local'), command: fc.tuple(command, args).map((words) => words.flat()) },
        { environment: env, timeout },
      ),
      some({ type: oneOf('remote'), url }, { headers, oauth: oneOf(false), enabled: oneOf(true) }),
    ],
    { comments: true },
  ],
  codex: [
    'mcp_servers',
    [
      some({ command }, { args, env, required: fc.boolean(), tool_timeout_sec: oneOf(1, 90) }),
      some({ url }, { http_headers: headers, env_http_headers: fc.constant({ 'X-Key': 'KEY' }) }),
    ],
    { comments: true },
  ],
};

/** `pick` chooses between layouts. */
function json(value, pick, comments, indent = '') {
  if (typeof value !== 'object') return JSON.stringify(value);
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  const inner = indent + pick('  ', '\t');
  const items = Object.entries(value).map(
    ([key, item]) =>
      (open === '{' ? JSON.stringify(key) + pick(': ', ':') : '') + json(item, pick, comments, inner),
  );
  const lines = pick(true, true, false);
  const gap = () =>
    lines
      ? `${comments ? pick('', '', ' // a, "note"') : ''}\n${inner}`
      : pick(' ', '', comments ? ' /* , */ ' : ' ');
  const last = comments && items.length > 0 ? pick('', ',') : '';
  return open + items.map((item) => gap() + item).join(',') + last + (lines ? `\n${indent}` : '') + close;
}

const isTable = (value) => typeof value === 'object' && !Array.isArray(value);
const tomlKey = (path) => path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.');

function tomlValue(value, pick) {
  if (typeof value === 'string' && !value.includes("'")) return pick(JSON.stringify(value), `'${value}'`);
  if (typeof value !== 'object') return JSON.stringify(value);
  if (isTable(value))
    return `{ ${Object.entries(value)
      .map(([key, item]) => `${tomlKey([key])} = ${tomlValue(item, pick)}`)
      .join(', ')} }`;
  const items = value.map((item) => tomlValue(item, pick));
  return pick(
    `[${items.join(', ')}]`,
    `[\n${items.map((item) => `  ${item},${pick('', ' # a, "note"')}\n`).join('')}]`,
  );
}

function toml(value, pick, header = [], prefix = []) {
  const parts = { here: '', below: '' };
  for (const [key, item] of Object.entries(value)) {
    const path = [...prefix, key];
    const layouts =
      isTable(item) && Object.keys(item).length > 0
        ? ['table', 'table', 'table', 'inline', 'dotted']
        : ['inline'];
    const layout =
      header.length + path.length === 1
        ? pick(...layouts.filter((one) => one !== 'inline'), layouts[0])
        : pick(...layouts);
    if (layout === 'inline' || layout === undefined)
      parts.here += `${pick('', '', '# about\n')}${tomlKey(path)}${pick(' = ', '=')}${tomlValue(item, pick)}${pick('', '', ' # so')}\n`;
    else if (layout === 'dotted') {
      const { here, below } = toml(item, pick, header, path);
      parts.here += here;
      parts.below += below;
    } else {
      const { here, below } = toml(item, pick, [...header, ...path]);
      const isImplied = here === '' && pick(true, false);
      parts.below += `${isImplied ? '' : `${pick('\n', '', '\n# next\n')}[${tomlKey([...header, ...path])}]\n`}${here}${below}`;
    }
  }
  return parts;
}

export function filesOf(client) {
  const [key, entries, { comments } = {}] = FORMATS[client];
  const servers = fc.dictionary(serverName, fc.oneof(...entries), {
    minKeys: 1,
    maxKeys: 3,
    noNullPrototype: true,
  });
  return fc
    .tuple(
      some({ [key]: servers, theme: oneOf('dark') }, { other: table(['a']) }),
      fc.array(fc.nat(59), { minLength: 40, maxLength: 40 }),
    )
    .map(([root, choices]) => {
      let turn = 0;
      const pick = (...options) => options[choices[turn++ % choices.length] % options.length];
      const body =
        client === 'codex' ? Object.values(toml(root, pick)).join('') : `${json(root, pick, comments)}\n`;
      return pick('', '', '\uFEFF') + pick(body, body.trimEnd()).replaceAll('\n', pick('\n', '\r\n'));
    });
}
