import { Option } from 'commander';
import { PRESET_NAMES } from '../policy/presets/index.js';
import { approve, deny } from './answer.js';
import * as audit from './audit.js';
import * as channels from './channels.js';
import { check } from './check.js';
import type { CommandSpec } from './command.js';
import { doctor } from './doctor.js';
import { explain } from './explain.js';
import { conversations, forget } from './forget.js';
import * as grants from './grants.js';
import { inbox } from './inbox.js';
import { init } from './init.js';
import * as judge from './judge.js';
import { login, logout } from './login.js';
import { pending } from './pending.js';
import * as pins from './pins.js';
import { replay } from './replay.js';
import { review } from './review.js';
import { suggest } from './suggest.js';
import * as token from './token.js';
import { undo } from './undo.js';
import { unwrap, wrap } from './wrap.js';

const JSON_OPTION = ['--json', 'print JSON'] as const;
const SINCE = ['--since <time>', 'a date, or a time ago such as 7d'] as const;
const PRESET = new Option('--preset <name>', 'give the config these ready-made rules').choices(PRESET_NAMES);
const TRY_PRESET = new Option('--preset <name>', "judge with this preset, in place of the config's").choices(
  PRESET_NAMES,
);
const FROM = new Option('--from <client>', "read this client's own transcripts").choices([
  'claude-code',
  'codex',
]);
const EDITING = [
  ['--file <path>', "the client's config file, if it is not in the usual place"],
  ['--only <name...>', 'these servers only'],
  ['--dry-run', 'show the change, and write nothing'],
  ['-y, --yes', 'do not ask'],
] as const;

/** Every command but `run`, under its heading in the help. */
export const COMMANDS: Record<string, CommandSpec[]> = {
  'Set-up:': [
    {
      usage: 'init',
      summary: 'Write a starter config',
      example: 'init --preset coding',
      action: init,
      options: [PRESET],
    },
    {
      usage: 'wrap [client]',
      summary: "Start a client's servers through the proxy, or list the clients",
      example: 'wrap claude-desktop',
      action: wrap,
      options: [
        JSON_OPTION,
        ...EDITING,
        PRESET,
        ['--hooks', "also guard the client's own tools, such as its shell and editor"],
        ['--shared', 'change a file even if git tracks it'],
        new Option(
          '--private',
          "put a tracked file's servers into your own file, for this project",
        ).conflicts('shared'),
      ],
    },
    {
      usage: 'unwrap <client>',
      summary: "Start a client's servers directly again",
      example: 'unwrap claude-desktop',
      action: unwrap,
      options: [...EDITING, ['--hooks', 'remove only the hook']],
    },
    {
      usage: 'doctor',
      summary: 'Start each server, show its tools with their verdicts, and report faults',
      example: 'doctor',
      action: doctor,
      options: [JSON_OPTION],
    },
    {
      usage: 'login <server|url>',
      summary: 'Sign in to a remote server',
      example: 'login https://example.com/mcp',
      action: login,
      options: [
        [
          '--client-id <id>',
          'an app that you registered, or the URL of its metadata; its secret goes in MCP_APPROVAL_PROXY_CLIENT_SECRET',
        ],
        ['--port <port>', 'the port of the redirect address, http://127.0.0.1:PORT/callback'],
        ['--scope <scopes>', 'the scopes to ask for'],
        ['--no-browser', 'only print the address'],
      ],
    },
    {
      usage: 'logout <server|url>',
      summary: "Forget a remote server's sign-in",
      example: 'logout github',
      action: logout,
    },
  ],
  'Rules:': [
    {
      usage: 'check',
      summary: 'Validate the config and its examples',
      example: 'check --config proxy.config.json',
      action: check,
      options: [JSON_OPTION],
    },
    {
      usage: 'explain <server/tool> [json]',
      summary: 'Show the verdict for a call, and why',
      example: 'explain fs/write_file \'{"path": "/tmp/a"}\'',
      action: explain,
      options: [
        JSON_OPTION,
        ['--caller <name>', 'who makes the call'],
        ['--project <dir>', 'the folder that the call is made in'],
        new Option('--after <label>', 'in a conversation with this label').choices(['untrusted', 'secret']),
        TRY_PRESET,
      ],
    },
    {
      usage: 'replay',
      summary: 'Show which recorded calls this config would judge differently',
      example: 'replay --config draft.config.json',
      action: replay,
      options: [
        JSON_OPTION,
        SINCE,
        new Option('--calls <file>', 'judge the calls in this JSON Lines file').conflicts('from'),
        FROM,
        ['--learn', 'take every "always allow" that is offered'],
        TRY_PRESET,
      ],
    },
    {
      usage: 'suggest',
      summary: 'Propose allow rules for what you keep approving',
      example: 'suggest --apply 1 3',
      action: suggest,
      options: [
        JSON_OPTION,
        SINCE,
        FROM,
        new Option('--min <count>', 'how many approvals it takes').default('3'),
        ['--apply [number...]', 'add these to the config; with none, choose on a terminal, or add all'],
      ],
    },
    {
      usage: 'judge',
      summary: 'See how well a model decides',
      example: 'judge report',
      subcommands: [
        {
          usage: 'report',
          summary: "Compare the model's opinions with people's answers",
          example: 'judge report --since 7d',
          action: judge.report,
          options: [JSON_OPTION, SINCE],
        },
        {
          usage: 'eval <file>',
          summary: 'Score the model on a JSON Lines file of labelled calls',
          example: 'judge eval examples/judge-calls.jsonl',
          action: judge.evaluate,
          options: [JSON_OPTION, ['--strategy <name>', 'which "ai" strategy, if there are several']],
        },
      ],
    },
  ],
  'Answering:': [
    {
      usage: 'inbox',
      summary: 'Open the inbox in a browser, and serve it if no proxy does',
      example: 'inbox',
      action: inbox,
      options: [['--print', 'only print the link that signs you in']],
    },
    {
      usage: 'channels',
      summary: 'List the channels, with a code for your phone to scan',
      example: 'channels',
      action: channels.channels,
      options: [JSON_OPTION],
      subcommands: [
        {
          usage: 'test <name>',
          summary: 'Send a trial message',
          example: 'channels test phone',
          action: channels.test,
        },
      ],
    },
    {
      usage: 'review',
      summary: 'Answer requests on this terminal as they come',
      example: 'review',
      action: review,
    },
    {
      usage: 'pending',
      summary: 'List the requests that wait',
      example: 'pending --json',
      action: pending,
      options: [JSON_OPTION, ['--all', 'also those that are allowed and have not run']],
    },
    {
      usage: 'approve <id>',
      summary: 'Allow a request',
      example: 'approve 3f9a1c0b77de',
      action: approve,
      options: [['--revision <number>', 'only if it is still as "pending --json" showed it']],
    },
    {
      usage: 'deny <id>',
      summary: 'Refuse a request, or an approval that has not run',
      example: 'deny 3f9a1c0b77de --reason "Use the staging database"',
      action: deny,
      options: [['--reason <text>', 'told to the model']],
    },
  ],
  'What is remembered:': [
    {
      usage: 'undo [id]',
      summary: 'Restore the files that a call changed, or list such calls',
      example: 'undo --since 10m',
      action: undo,
      options: [
        JSON_OPTION,
        ['--since <time>', 'undo every call since a date, or a time ago such as 10m'],
        ['--conversation', "undo every call of that call's conversation"],
        ['--dry-run', 'show the change, and write nothing'],
        ['--force', 'also undo a call whose end was never seen'],
      ],
    },
    {
      usage: 'grants',
      summary: 'List standing grants',
      example: 'grants',
      action: grants.grants,
      options: [JSON_OPTION],
      subcommands: [
        {
          usage: 'revoke <id>',
          summary: 'End a grant',
          example: 'grants revoke 3f9a1c0b77de',
          action: grants.revoke,
        },
      ],
    },
    {
      usage: 'conversations',
      summary: 'List the conversations that have read untrusted text or a secret',
      example: 'conversations',
      action: conversations,
      options: [JSON_OPTION],
    },
    {
      usage: 'forget [id-or-caller]',
      summary: 'End a conversation, or all, and clear its labels',
      example: 'forget claude-desktop',
      action: forget,
      options: [JSON_OPTION],
    },
    {
      usage: 'pins',
      summary: 'Show tools whose definitions changed',
      example: 'pins',
      action: pins.pins,
      options: [JSON_OPTION],
      subcommands: [
        {
          usage: 'accept [server]',
          summary: "Accept a server's update",
          example: 'pins accept github',
          action: pins.accept,
        },
      ],
    },
    {
      usage: 'audit',
      summary: 'Show the record of calls',
      example: 'audit --tool "fs/*" --status denied --since 2h',
      action: audit.audit,
      options: [
        JSON_OPTION,
        ['--tool <pattern>', 'server/tool, with * for any text'],
        new Option('--status <status>', 'of a decision or an outcome').choices(audit.STATUSES),
        ['--caller <name>', "one caller's rows"],
        SINCE,
        ['--until <time>', 'as --since'],
        ['--limit <count>', 'the last so many rows: 50, or with --json all'],
      ],
      subcommands: [
        {
          usage: 'verify',
          summary: 'Check that no row was altered or removed',
          example: 'audit verify --head 9f2c…',
          action: audit.verify,
          options: [JSON_OPTION, ['--head <hash>', 'a head noted earlier, which must still be in the chain']],
        },
        {
          usage: 'prune',
          summary: 'Remove old rows, keeping the chain verifiable',
          example: 'audit prune --before 2026-01-01',
          action: audit.prune,
          options: [
            JSON_OPTION,
            new Option('--before <time>', 'a date, or a time ago such as 90d').makeOptionMandatory(),
          ],
        },
      ],
    },
    {
      usage: 'token',
      summary: "Manage callers' tokens and approvers' keys",
      example: 'token create ci-bot',
      subcommands: [
        {
          usage: 'create <name>',
          summary: 'Make a token, and print it once',
          example: 'token create dana --approver',
          action: token.create,
          options: [
            JSON_OPTION,
            ['--approver', "make an approver's key for the inbox"],
            ['--days <days>', 'let it expire'],
          ],
        },
        {
          usage: 'list',
          summary: 'List the names that have one',
          example: 'token list',
          action: token.list,
          options: [JSON_OPTION],
        },
        {
          usage: 'revoke <name>',
          summary: 'End all tokens of a name',
          example: 'token revoke ci-bot',
          action: token.revoke,
          options: [['--approver', "an approver's keys"]],
        },
      ],
    },
  ],
};
