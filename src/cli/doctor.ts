import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { type Config, loadConfig } from '../config/load.js';
import { usableName } from '../config/server-names.js';
import type { ServerSpec } from '../config/servers.js';
import { stateFolder } from '../config/state.js';
import { isWithin } from '../effects/project.js';
import { adviceOf } from '../errors.js';
import { type Inspection, inspect } from '../setup/inspect.js';
import { faultsIn } from '../setup/rule-faults.js';
import { specOf, stateOf, surveyClients } from '../setup/survey.js';
import { discardsThrough, reportOn } from '../setup/tool-report.js';
import { flagOf, obstacleIn, readWrapped } from '../setup/wrapping.js';
import { plural, shorten, visibleLine } from '../text/visible.js';
import { LOCAL_SERVER } from '../tools/tool.js';
import { findHolder } from '../web/address.js';
import { faultsOfChannels } from './channels.js';
import { warningsOf } from './check.js';
import { type CommonOptions, configFor, withStore } from './context.js';
import { clientsMeantBy, examineHooks, type Problem, printHooks } from './doctor-hooks.js';
import { isInteractive, paint, print, printJson, printTable } from './output.js';

/** The faults of the clients' entries, and the wrapped servers that this config's rules guard. */
async function examineClients(config: Config): Promise<{ problems: Problem[]; wrapped: ServerSpec[] }> {
  const problems: Problem[] = [];
  const wrapped: ServerSpec[] = [];
  for (const found of surveyClients()) {
    const { client, error } = found;
    if (error) problems.push({ level: 'warning', message: error });
    for (const entry of found.entries.filter((one) => stateOf(one) !== 'disabled')) {
      const what = `${client.title}'s server "${entry.name}"`;
      const line = readWrapped(entry.value);
      const obstacle = obstacleIn(entry.value);
      if (stateOf(entry) === 'unguarded')
        problems.push({
          level: 'warning',
          message: `${what} is unguarded.`,
          fix: obstacle ? `It cannot be wrapped: ${obstacle}.` : `Run: wrap ${client.name}`,
        });
      if (!line) continue;
      for (const gone of [line.node, line.script].filter((file) => !existsSync(file))) {
        problems.push({
          level: 'error',
          message: `${what} starts with ${gone}, which has moved or gone.`,
          fix: `Run: wrap ${client.name}`,
        });
      }
      const file = flagOf(line, '--config');
      if (file && file !== config.file) {
        const fault = await loadConfig(file).then(() => undefined, adviceOf);
        problems.push({
          level: fault ? 'error' : 'warning',
          message: `${what} uses another config. ${fault ?? ''}`.trim(),
          fix: `Run: doctor --config "${file}"`,
        });
      } else if (file || !found.project) {
        const settings = config.written.mcpServers?.[usableName(entry.name)];
        wrapped.push(specOf(entry, settings?.command || settings?.url ? {} : settings));
      }
    }
  }
  return { problems, wrapped };
}

async function examineMachine({ file, inbox }: Config): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const place of file && process.platform !== 'win32' ? [file, path.dirname(file)] : []) {
    const { mode } = statSync(place);
    if (mode & 0o022 && !(mode & 0o1000))
      problems.push({
        level: mode & 0o002 ? 'error' : 'warning',
        message: `Others can write ${place}, and so change your rules.`,
        fix: `Run: chmod go-w "${place}"`,
      });
  }
  // Windows has no modes. A profile is private, and most other folders are open to every user.
  for (const place of process.platform === 'win32' ? [stateFolder(), ...(file ? [file] : [])] : []) {
    if (!isWithin(homedir(), place))
      problems.push({
        level: 'warning',
        message: `${place} is outside your profile, so other users may be able to read or change it.`,
        fix: `Move it under ${homedir()}, or limit who has access in its properties.`,
      });
  }
  if (inbox.port !== 0 && (await findHolder(inbox)).kind === 'stranger') {
    problems.push({
      level: 'error',
      message: `The inbox's port ${inbox.port} is taken by another program.`,
      fix: 'Set "inbox": { "port": … } in the config.',
    });
  }
  return problems;
}

/** A tool that the rules hide reaches no client, and so upsets none. */
function rejectionsIn({ policy }: Config, { spec, tools, rejections }: Inspection): Problem[] {
  const hidden = tools.filter((tool) => policy.hides(tool)).map(({ name }) => name);
  return rejections
    .filter(({ tool }) => tool === undefined || !hidden.includes(tool))
    .map(({ tool, cause }) =>
      tool === undefined
        ? {
            level: 'error',
            message: `Clients built on the MCP SDK reject the handshake of "${spec.name}": ${cause}`,
            fix: 'Update the server, or report this to its makers.',
          }
        : {
            level: 'error',
            message: `Clients built on the MCP SDK reject the whole tool list because of "${spec.name}/${tool}": ${cause}`,
            fix: `Update the server, or hide the tool with the rule ${JSON.stringify({ deny: `${spec.name}/${tool}`, hide: true })}`,
          },
    );
}

async function inspectAll(config: Config, specs: ServerSpec[], quiet: boolean): Promise<Inspection[]> {
  const progress =
    quiet || specs.length === 0 ? undefined : (await import('@clack/prompts')).spinner({ withGuide: false });
  progress?.start(`Starting ${plural(specs.length, 'server')}`);
  return withStore(config, async (store) => {
    await store.ready();
    return Promise.all(specs.map((spec) => inspect(spec, store)));
  }).finally(() => progress?.clear());
}

export async function doctor(options: CommonOptions): Promise<void> {
  const config = await configFor(options, true);
  const clients = await examineClients(config);
  const specs = [...new Map([...config.servers, ...clients.wrapped].map((spec) => [spec.id, spec])).values()];
  const inspections = await inspectAll(config, specs, options.json || !isInteractive());
  const failed = inspections.filter(({ error }) => error);
  const tools = inspections.flatMap((inspection) => inspection.tools);
  const { hooks, problems: hookProblems } = await examineHooks(config);
  const silent = failed.map(({ spec }) => spec.name);
  const ruleFaults: Problem[] = [];
  for (const [index, rule] of config.policy.rules.slice(0, config.written.rules?.length ?? 0).entries()) {
    const hasNoServer = rule.patterns.every((pattern) => pattern.startsWith(`${LOCAL_SERVER}/`));
    const faults = [
      ...(hasNoServer ? [] : faultsIn(rule, tools, [...silent, ...clientsMeantBy(rule.patterns, hooks)])),
      ...(await discardsThrough(rule, config.policy)),
    ];
    const where = config.source.where(['rules', index]);
    for (const { message, fix } of faults)
      ruleFaults.push({ level: 'warning', message: `${where}: ${message}`, fix });
  }
  const problems: Problem[] = [
    // A value that only the client can ask for is no fault of the entry.
    ...failed.map(
      ({ spec, error }): Problem => ({
        level:
          /Only a client knows/.test(error ?? '') && clients.wrapped.includes(spec) ? 'warning' : 'error',
        message: `The server "${spec.name}" did not start: ${error}`,
      }),
    ),
    ...inspections.flatMap((inspection) => rejectionsIn(config, inspection)),
    ...clients.problems,
    ...hookProblems,
    ...(await examineMachine(config)),
    ...(await faultsOfChannels(config)).map((message): Problem => ({ level: 'error', message })),
    ...ruleFaults,
    ...warningsOf(config).map((message): Problem => ({ level: 'warning', message })),
  ];
  const servers = inspections.map(({ spec, tools: listed, error }) => ({
    name: spec.name,
    error,
    tools: listed.map((tool) => reportOn(tool, spec.site, config.policy)),
  }));
  const errors = problems.filter(({ level }) => level === 'error').length;
  if (errors > 0) process.exitCode = 1;
  if (options.json) return printJson({ ok: errors === 0, servers, hooks, problems });

  for (const { name, tools: listed } of servers.filter(({ error }) => !error)) {
    print(`${paint('bold', visibleLine(name))}: ${plural(listed.length, 'tool')}`);
    printTable(
      listed.map((tool) => [
        tool.verdict,
        `${tool.name}(${shorten(tool.arguments.join(', '), 60)})`,
        [
          tool.sometimes.length > 0 && `or ${tool.sometimes.join(' or ')}, depending on the call`,
          !tool.described && 'not described',
        ]
          .filter(Boolean)
          .join('; '),
      ]),
      '  ',
    );
  }
  if (specs.length === 0) print('No server is configured or wrapped yet. "wrap" lists your clients.');
  printHooks(hooks);
  for (const { level, message, fix } of problems) {
    print(
      `\n${paint(level === 'error' ? 'red' : 'yellow', level)}: ${message.split('\n').map(visibleLine).join('\n  ')}${fix ? `\n  ${visibleLine(fix)}` : ''}`,
    );
  }
  print(`\n${plural(errors, 'error')}, ${plural(problems.length - errors, 'warning')}.`);
}
