const comment = (name, text) => (['vscode', 'zed', 'gemini'].includes(name) ? text : '');

const REMOTE = {
  'claude-code': { type: 'http', url: 'https://example.com/mcp' },
  vscode: { type: 'sse', url: 'https://example.com/mcp' },
  windsurf: { serverUrl: 'https://example.com/mcp' },
  gemini: { httpUrl: 'https://example.com/mcp' },
};
const KEYS = { vscode: 'servers', zed: 'context_servers' };

function jsonFile(name, { command, args }) {
  const remote = JSON.stringify({
    ...(REMOTE[name] ?? { url: 'https://example.com/mcp' }),
    headers: { Authorization: 'Bearer header-secret' },
  });
  return `{
    ${comment(name, '// My settings')}
    "theme": "Solarizé", "big": 9007199254740993,
    "${KEYS[name] ?? 'mcpServers'}": {
        "fs": {
            "command": ${JSON.stringify(command)}, ${comment(name, '// pinned')}
            "args": [
                ${JSON.stringify(args[0])},
                ${comment(name, '/* the folder */ ')}${JSON.stringify(args[1])}
            ],
            "env": { "API_KEY": "env-secret" }
        },
        "bare": { "command": "server" },
        "off": { "command": "old", "disabled": true },
        "remote": ${remote},
        "sso": { "url": "https://example.com/sso", "oauth": { "clientId": "x" } }${comment(name, ',')}
    }
}
`;
}

const tomlFile = ({ command, args }) => `# My settings
model = "é"

[mcp_servers.fs]
command = ${JSON.stringify(command)} # pinned
args = [
  ${JSON.stringify(args[0])},
  # the folder
  ${JSON.stringify(args[1])},
]

[mcp_servers.fs.env]
API_KEY = "env-secret"

# No arguments
[mcp_servers.bare]
command = "server"
tool_timeout_sec = 60

[mcp_servers.off]
command = "old"
enabled = false

[mcp_servers.remote]
# The hosted one
url = "https://example.com/mcp" # production
http_headers = { Authorization = "Bearer header-secret" }
env_http_headers = { X-Team = "TEAM" }

[mcp_servers.sso]
url = "https://example.com/sso"
bearer_token_env_var = "SSO"

[profiles.fast]
model = "small"
`;

const opencodeFile = ({ command, args }) => `{
  // My settings
  "mcp": {
    "fs": {
      "type": "local",
      "command": ${JSON.stringify([command, ...args])}, // pinned
      "environment": { "API_KEY": "env-secret" }
    },
    "off": { "type": "local", "command": ["old"], "enabled": false },
    "remote": {
      "type": "remote",
      "url": "https://example.com/mcp",
      "oauth": false,
      "headers": { "Authorization": "Bearer header-secret" }
    },
    "sso": { "type": "remote", "url": "https://example.com/sso", "oauth": { "clientId": "x" } },
  }
}
`;

/** How the client starts an entry. */
export function launchOf({ command, args = [], env, environment }) {
  const [program, ...words] = [command, args].flat();
  return { command: program, args: words, env: env ?? environment };
}

/** Where each client keeps its file on Linux. */
export const FILES = {
  'claude-desktop': '.config/Claude/claude_desktop_config.json',
  'claude-code': '.claude.json',
  cursor: '.cursor/mcp.json',
  vscode: '.config/Code/User/mcp.json',
  windsurf: '.codeium/windsurf/mcp_config.json',
  zed: '.config/zed/settings.json',
  codex: '.codex/config.toml',
  gemini: '.gemini/settings.json',
  copilot: '.copilot/mcp-config.json',
  opencode: '.config/opencode/opencode.json',
};

/** A client's file as an editor on Windows saves it. */
export const realisticFile = (name, server) =>
  `\uFEFF${name === 'codex' ? tomlFile(server) : name === 'opencode' ? opencodeFile(server) : jsonFile(name, server)}`.replaceAll(
    '\n',
    '\r\n',
  );
