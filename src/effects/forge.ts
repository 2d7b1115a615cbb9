import type { Effect } from '../call/effect.js';
import type { Project } from '../call/site.js';

export const GITHUB = 'github.com';

/** `host/owner/name` in lower case, from a URL, an SSH address or `[host/]owner/name`. */
export function repositoryAt(address: string): string | undefined {
  if (/\.\.|[%\\\s]/.test(address)) return undefined;
  const [, host = GITHUB, name] =
    /^\w+:\/\/(?:[^/@?#]*@)?([\w.-]+)(?::\d+)?\/([\w.-]+\/[\w.-]+)(?:[/?#]|$)/.exec(address) ??
    /^(?:\w+@)?(?:([\w.-]+)[:/])?([\w.-]+\/[\w.-]+)\/?$/.exec(address) ??
    [];
  return name && `${host}/${name.replace(/\.git$/, '')}`.toLowerCase();
}

const repositoriesOf = (project?: Project) =>
  project?.remotes.flatMap((url) => repositoryAt(url) ?? []) ?? [];

/** `place` is a host, and perhaps a path after it. Anything on the project's forge may be read. */
export function readsForge(place: string, project?: Project): Effect {
  const [host] = place.split('/');
  const known = host === GITHUB || repositoriesOf(project).some((own) => own.startsWith(`${host}/`));
  return { kind: 'fetch', target: `https://${place}`, known };
}

/** The destination is no URL, since trust in one repository says nothing of the others on its host. */
export function writesForge(place: string, project?: Project): Effect {
  const isNamesake =
    project?.isGone &&
    project.root
      .toLowerCase()
      .split(/[\\/]/)
      .includes(place.split('/')[2] ?? '/');
  return { kind: 'send', target: place, known: isNamesake || repositoriesOf(project).includes(place) };
}
