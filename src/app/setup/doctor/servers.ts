import type { ServerSpec } from '../../../call/server.js';
import type { Config } from '../../config/load.js';
import type { Inspection } from '../inspect.js';
import type { Problem } from './problem.js';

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

export function examineServers(config: Config, inspections: Inspection[], wrapped: ServerSpec[]): Problem[] {
  const failures = inspections
    .filter(({ error }) => error)
    .map(
      ({ spec, error }): Problem => ({
        // A value that only the client can ask for is no fault of the entry.
        level: /Only a client knows/.test(error ?? '') && wrapped.includes(spec) ? 'warning' : 'error',
        message: `The server "${spec.name}" did not start: ${error}`,
      }),
    );
  return [...failures, ...inspections.flatMap((inspection) => rejectionsIn(config, inspection))];
}
