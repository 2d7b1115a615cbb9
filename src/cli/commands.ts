import { Command, Option } from 'commander';
import { PROGRAM, VERSION } from '../about.js';
import { UsageError } from '../errors.js';
import { didYouMean } from '../text/nearest.js';

type Action = (...args: never[]) => Promise<void>;

const STATUSES = [
  'approved',
  'allowed',
  'denied',
  'pending',
  'expired',
  'ok',
  'error',
  'failed',
  'cancelled',
  'input_required',
  'withdrawn',
];
const SINCE = ['--since <time>', 'a date, or a time ago such as 7d'] as const;

/** A command's code is loaded when it runs, since clients wait for `run` to start. */
function add(
  parent: Command,
  usage: string,
  summary: string,
  example: string,
  load: () => Promise<Action>,
): Command {
  const command = parent.command(usage, { isDefault: usage.startsWith('run ') });
  return command
    .description(summary)
    .option('-c, --config <file>', 'the config file')
    .addHelpText('after', `\nExample:\n  ${PROGRAM} ${example}`)
    .action(async () =>
      (await load())(...([...command.processedArgs, command.optsWithGlobals()] as never[])),
    );
}

const reporting = (command: Command) => command.option('--json', 'print JSON');
const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function addRunOptions(command: Command): Command {
  return command
    .option('--http <[host:]port>', 'serve Streamable HTTP at /mcp, and not stdio')
    .option('--strategy <name>', "who is asked, in place of the config's strategy")
    .option('--hold <seconds>', 'how long a call waits before it answers "pending"')
    .option('--caller <name>', "the caller's name, in place of the client's own")
    .option('--name <name>', 'front one server alone: the command after --, or --url')
    .option('--url <url>', "that server's address")
    .addOption(
      new Option('--type <type>', "that server's transport, if it should not be detected").choices([
        'http',
        'sse',
      ]),
    )
    .option('--header <name=envvar>', 'send it a header whose value is in this variable', collect);
}

function addSetUp(program: Command): void {
  program.commandsGroup('Set-up:');
  add(program, 'init', 'Write a starter config', 'init', async () => (await import('./init.js')).init);
  reporting(
    add(
      program,
      'wrap [client]',
      "Start a client's servers through the proxy, or list the clients",
      'wrap claude-desktop',
      async () => (await import('./wrap.js')).wrap,
    ),
  )
    .option('--file <path>', "the client's config file, if it is not in the usual place")
    .option('--only <name...>', 'these servers only')
    .option('--dry-run', 'show the change, and write nothing')
    .option('-y, --yes', 'do not ask');
  add(
    program,
    'unwrap <client>',
    "Start a client's servers directly again",
    'unwrap claude-desktop',
    async () => (await import('./wrap.js')).unwrap,
  )
    .option('--file <path>', "the client's config file, if it is not in the usual place")
    .option('--only <name...>', 'these servers only')
    .option('--dry-run', 'show the change, and write nothing')
    .option('-y, --yes', 'do not ask');
  reporting(
    add(
      program,
      'doctor',
      'Start each server, show its tools with their verdicts, and report faults',
      'doctor',
      async () => (await import('./doctor.js')).doctor,
    ),
  );
  add(
    program,
    'login <server|url>',
    'Sign in to a remote server',
    'login https://example.com/mcp',
    async () => (await import('./login.js')).login,
  )
    .option(
      '--client-id <id>',
      'an app that you registered; its secret goes in MCP_APPROVAL_PROXY_CLIENT_SECRET',
    )
    .option('--port <port>', 'the port of the redirect address, http://127.0.0.1:PORT/callback')
    .option('--scope <scopes>', 'the scopes to ask for')
    .option('--no-browser', 'only print the address');
  add(
    program,
    'logout <server|url>',
    "Forget a remote server's sign-in",
    'logout github',
    async () => (await import('./login.js')).logout,
  );
}

function addRules(program: Command): void {
  program.commandsGroup('Rules:');
  reporting(
    add(
      program,
      'check',
      'Validate the config and its examples',
      'check --config proxy.config.json',
      async () => (await import('./check.js')).check,
    ),
  );
  reporting(
    add(
      program,
      'explain <server/tool> [json]',
      'Show the verdict for a call, and why',
      `explain fs/write_file '{"path": "/tmp/a"}'`,
      async () => (await import('./explain.js')).explain,
    ),
  ).option('--caller <name>', 'who makes the call');
  reporting(
    add(
      program,
      'replay',
      'Show which recorded calls this config would judge differently',
      'replay --config draft.config.json',
      async () => (await import('./replay.js')).replay,
    ),
  ).option(...SINCE);
  reporting(
    add(
      program,
      'suggest',
      'Propose allow rules for what you keep approving',
      'suggest --apply 1 3',
      async () => (await import('./suggest.js')).suggest,
    ),
  )
    .option(...SINCE)
    .option('--min <count>', 'how many approvals it takes', '3')
    .option('--apply [number...]', 'add these to the config; with none, choose on a terminal, or add all');
  const judge = program
    .command('judge')
    .description('See how well a model decides')
    .addHelpText('after', `\nExample:\n  ${PROGRAM} judge report`);
  reporting(
    add(
      judge,
      'report',
      "Compare the model's opinions with people's answers",
      'judge report --since 7d',
      async () => (await import('./judge.js')).report,
    ),
  ).option(...SINCE);
  reporting(
    add(
      judge,
      'eval <file>',
      'Score the model on a JSON Lines file of labelled calls',
      'judge eval examples/judge-calls.jsonl',
      async () => (await import('./judge.js')).evaluate,
    ),
  ).option('--strategy <name>', 'which "ai" strategy, if there are several');
}

function addAnswering(program: Command): void {
  program.commandsGroup('Answering:');
  add(
    program,
    'inbox',
    'Open the inbox in a browser, and serve it if no proxy does',
    'inbox',
    async () => (await import('./inbox.js')).inbox,
  ).option('--print', 'only print the link that signs you in');
  add(
    program,
    'review',
    'Answer requests on this terminal as they come',
    'review',
    async () => (await import('./review.js')).review,
  );
  reporting(
    add(
      program,
      'pending',
      'List the requests that wait',
      'pending --json',
      async () => (await import('./pending.js')).pending,
    ),
  ).option('--all', 'also those that are allowed and have not run');
  add(
    program,
    'approve <id>',
    'Allow a request',
    'approve 3f9a1c0b77de',
    async () => (await import('./answer.js')).approve,
  ).option('--revision <number>', 'only if it is still as "pending --json" showed it');
  add(
    program,
    'deny <id>',
    'Refuse a request, or an approval that has not run',
    'deny 3f9a1c0b77de --reason "Use the staging database"',
    async () => (await import('./answer.js')).deny,
  ).option('--reason <text>', 'told to the model');
}

function addRemembered(program: Command): void {
  program.commandsGroup('What is remembered:');
  const grants = reporting(
    add(
      program,
      'grants',
      'List standing grants',
      'grants',
      async () => (await import('./grants.js')).grants,
    ),
  );
  add(
    grants,
    'revoke <id>',
    'End a grant',
    'grants revoke 3f9a1c0b77de',
    async () => (await import('./grants.js')).revoke,
  );
  const pins = reporting(
    add(
      program,
      'pins',
      'Show tools whose definitions changed',
      'pins',
      async () => (await import('./pins.js')).pins,
    ),
  );
  add(
    pins,
    'accept [server]',
    "Accept a server's update",
    'pins accept github',
    async () => (await import('./pins.js')).accept,
  );
  const audit = reporting(
    add(
      program,
      'audit',
      'Show the record of calls',
      'audit --tool "fs/*" --status denied --since 2h',
      async () => (await import('./audit.js')).audit,
    ),
  )
    .option('--tool <pattern>', 'server/tool, with * for any text')
    .addOption(new Option('--status <status>', 'of a decision or an outcome').choices(STATUSES))
    .option('--caller <name>', "one caller's rows")
    .option(...SINCE)
    .option('--until <time>', 'as --since')
    .option('--limit <count>', 'the last so many rows: 50, or with --json all');
  reporting(
    add(
      audit,
      'verify',
      'Check that no row was altered or removed',
      'audit verify --head 9f2c…',
      async () => (await import('./audit.js')).verify,
    ),
  ).option('--head <hash>', 'a head noted earlier, which must still be in the chain');
  reporting(
    add(
      audit,
      'prune',
      'Remove old rows, keeping the chain verifiable',
      'audit prune --before 2026-01-01',
      async () => (await import('./audit.js')).prune,
    ),
  ).requiredOption('--before <time>', 'a date, or a time ago such as 90d');
  const token = program
    .command('token')
    .description("Manage callers' tokens and approvers' keys")
    .addHelpText('after', `\nExample:\n  ${PROGRAM} token create ci-bot`);
  reporting(
    add(
      token,
      'create <name>',
      'Make a token, and print it once',
      'token create dana --approver',
      async () => (await import('./token.js')).create,
    ),
  )
    .option('--approver', "make an approver's key for the inbox")
    .option('--days <days>', 'let it expire');
  reporting(
    add(
      token,
      'list',
      'List the names that have one',
      'token list',
      async () => (await import('./token.js')).list,
    ),
  );
  add(
    token,
    'revoke <name>',
    'End all tokens of a name',
    'token revoke ci-bot',
    async () => (await import('./token.js')).revoke,
  ).option('--approver', "an approver's keys");
}

export function createProgram(): Command {
  const program = new Command(PROGRAM)
    .description('Allows, denies or asks a person before each MCP tool call.')
    .version(VERSION)
    .option('-c, --config <file>', 'the config file')
    .addHelpText('after', `\nExample:\n  ${PROGRAM} wrap claude-desktop`)
    .exitOverride()
    .showHelpAfterError('Add --help to see the usage.');
  program.commandsGroup('Serving:');
  const run = addRunOptions(
    add(
      program,
      'run [command...]',
      'Serve MCP on stdio or HTTP (the default)',
      'run --name fs -- npx -y @modelcontextprotocol/server-filesystem ~/work',
      async () => (await import('./run.js')).run,
    ),
  );
  run.hook('preAction', () => {
    const [word] = run.args;
    if (word === undefined || process.argv.includes('--')) return;
    throw new UsageError(
      `There is no command "${word}".`,
      didYouMean(
        word,
        program.commands.map((command) => command.name()),
      ) ?? "Put -- before a server's command, or see --help.",
    );
  });
  for (const addGroup of [addSetUp, addRules, addAnswering, addRemembered]) addGroup(program);
  return program;
}
