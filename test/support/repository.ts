import { execFileSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { HookBox } from './hooks.js';

const IDENTITY = {
  EMAIL: 'me@example.com',
  GIT_AUTHOR_NAME: 'Me',
  GIT_COMMITTER_NAME: 'Me',
  GIT_CONFIG_NOSYSTEM: '1',
};

/** A real repository under `coding`, which ignores `.env` and `*.db`. */
export class Repository extends HookBox {
  constructor(config = {}) {
    super({ rules: [], holdSeconds: 0, ...config });
    this.put('.gitignore', '.env\n*.db\ndist\n');
    this.put('Makefile', 'test:\n\techo ok\n');
    this.put('package.json', '{ "scripts": { "test": "vitest run" }, "dependencies": { "left": "1" } }');
    this.sh('git init -q -b main . && git add -A && git commit -qm one');
  }

  put(name, text) {
    return this.write(`project/${name}`, text);
  }

  large(name, mebibytes = 20) {
    truncateSync(this.put(name, name), mebibytes * 1024 * 1024);
  }

  sh(script) {
    return execFileSync('bash', ['-ec', script], {
      cwd: this.project,
      env: { ...this.env, ...IDENTITY },
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  /** What `replay` makes of each line, or of each `[tool, arguments]`, in a conversation of its own. */
  async replay(lines, { flags = [], project = this.project } = {}) {
    const calls = lines.map((line, at) => {
      const [tool, args] = typeof line === 'string' ? ['Bash', { command: line }] : line;
      return JSON.stringify({
        server: 'claude-code',
        tool,
        arguments: args,
        project,
        conversation: `c${at}`,
      });
    });
    const { stdout, stderr } = await this.cli(
      'replay',
      '--json',
      '--calls',
      this.write('calls.jsonl', calls.join('\n')),
      ...flags,
    );
    if (!stdout) throw new Error(stderr);
    return stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  }

  /** Those of the lines that are not given this verdict. */
  async notGiven(verdict, lines, options = undefined) {
    const replayed = await this.replay(lines, options);
    return lines.filter((_, at) => replayed[at].verdict !== verdict);
  }

  /** Takes "always allow" for each line. */
  async always(...lines) {
    const learned = (await this.replay(lines, { flags: ['--learn'] })).flatMap(({ learned = [] }) => learned);
    this.configure({ rules: [...this.config.rules, ...learned] });
    return learned;
  }

  /** The request that a line opens. */
  async cardOf(command) {
    await this.says('Bash', { command });
    return (await this.json('pending')).find((request) => request.arguments.command === command);
  }

  /** Puts a call to the hook, does what it would do if it is let run, and reports its end. */
  async act(tool, args, work = () => this.sh(args.command)) {
    const event = this.event(tool, args);
    const { output } = await this.hook('claude-code', event);
    if (output?.hookSpecificOutput?.permissionDecision === 'deny') return false;
    work();
    await this.hook('claude-code', { ...event, hook_event_name: 'PostToolUse', tool_response: {} });
    return true;
  }

  agentWrites(name, content) {
    return this.act('Write', { file_path: this.path('project', name), content }, () =>
      this.put(name, content),
    );
  }
}
