import type { Site } from '../../call/site.js';
import type { Config } from './load.js';
import { resolveServer } from './servers.js';

/** As the config has it. A wrapped server's entry holds only settings, so `recorded` says whether it is local. */
export function siteOf({ servers, written, folder }: Config, server: string, recorded?: Site): Site {
  const configured = servers.find(({ name }) => name === server);
  if (configured) return { project: recorded?.project, ...configured.site };
  const settings = Object.entries(written.mcpServers ?? {}).find(([name]) => name === server)?.[1];
  return {
    ...recorded,
    local: recorded?.local ?? true,
    baseDir: settings && resolveServer(server, settings, folder).site.baseDir,
    shell: settings?.shell,
  };
}
