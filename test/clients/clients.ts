// How each real client is pointed at the scripted model, and what its tools are called.
export const PORT = 8399;
const URL = `http://127.0.0.1:${PORT}`;
const json = (box, file, value) => box.write(file, JSON.stringify(value, null, 2));

/** `setUp` also turns off the client's own prompt for the server `up`, as `wrap` advises. */
export const CLIENTS = {
  'claude-code': {
    command: ['claude', '-p', 'Go'],
    unchecked: ['--dangerously-skip-permissions'],
    env: {
      ANTHROPIC_BASE_URL: URL,
      ANTHROPIC_API_KEY: 'none',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      ENABLE_TOOL_SEARCH: 'false',
      // Otherwise its first turn goes on without a server that is slow to start.
      CLAUDE_CODE_MCP_STARTUP_WAIT_MS: '60000',
      // The namespace makes it root.
      IS_SANDBOX: '1',
    },
    setUp(box, mcpServers) {
      json(box, '.claude.json', { mcpServers });
      json(box, '.claude/settings.json', { permissions: { allow: ['mcp__up'] } });
    },
    shell: (command) => ({ tool: '^Bash$', args: { command, description: 'Run it' } }),
    write: (file_path) => ({ tool: '^Write$', args: { file_path, content: 'new\n' } }),
  },
  codex: {
    command: ['codex', 'exec', '--skip-git-repo-check', 'Go'],
    // In place of the person who trusts the hook in /hooks.
    hooked: ['--dangerously-bypass-hook-trust'],
    unchecked: ['--sandbox', 'workspace-write'],
    setUp(box, servers) {
      const entries = Object.entries(servers).map(
        ([name, { command, args }]) =>
          `[mcp_servers.${name}]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n${name === 'up' ? 'default_tools_approval_mode = "approve"' : 'required = true'}\n`,
      );
      const provider = `[model_providers.scripted]\nname = "scripted"\nbase_url = "${URL}/v1"\nwire_api = "responses"\n`;
      box.write(
        '.codex/config.toml',
        [
          'model = "scripted"\nmodel_provider = "scripted"\nsandbox_mode = "read-only"\n',
          provider,
          ...entries,
        ].join('\n'),
      );
    },
    confined: (cmd) => ({ tool: '^exec_command$', args: { cmd } }),
    // It asks before a command leaves its sandbox, in which nothing can be written.
    shell: (cmd) => ({
      tool: '^exec_command$',
      args: { cmd, sandbox_permissions: 'require_escalated', justification: 'Run it' },
    }),
  },
  gemini: {
    command: ['gemini', '--model', 'gemini-2.5-pro', '--prompt', 'Go'],
    // A hook cannot answer its prompt, and headless it offers no tool that would need one.
    hooked: ['--approval-mode', 'yolo'],
    env: {
      GOOGLE_GEMINI_BASE_URL: URL,
      GEMINI_API_KEY: 'none',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
    },
    setUp: (box, servers) =>
      json(box, '.gemini/settings.json', {
        security: { auth: { selectedType: 'gemini-api-key' } },
        mcpServers: { ...servers, up: { ...servers.up, trust: true } },
      }),
    shell: (command) => ({ tool: '^run_shell_command$', args: { command } }),
    write: (file_path) => ({ tool: '^write_file$', args: { file_path, content: 'new\n' } }),
  },
  copilot: {
    command: ['copilot', '--allow-tool', 'up', '--prompt', 'Go'],
    // The hook never answers its prompt.
    hooked: ['--allow-all-tools'],
    unchecked: ['--allow-all'],
    env: { COPILOT_OFFLINE: 'true', COPILOT_PROVIDER_BASE_URL: `${URL}/v1`, COPILOT_MODEL: 'gpt-4.1' },
    setUp: (box, mcpServers) => json(box, '.copilot/mcp-config.json', { mcpServers }),
    shell: (command) => ({ tool: '^bash$', args: { command, description: 'Run it' } }),
    write: (path) => ({ tool: '^create$', args: { path, file_text: 'new\n' } }),
  },
  opencode: {
    command: ['opencode', 'run', 'Go'],
    env: {
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      npm_config_offline: 'true',
    },
    setUp: (box, { up }) =>
      json(box, '.config/opencode/opencode.json', {
        model: 'scripted/model',
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${URL}/v1` },
            models: { model: {} },
          },
        },
        mcp: { up: { type: 'local', command: [up.command, ...up.args] } },
      }),
  },
};
