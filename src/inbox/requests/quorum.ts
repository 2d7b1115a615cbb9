import type { Panel } from '../../call/ask.js';
import type { LiveRequest } from './request.js';

/** Names that differ only in letter case or Unicode form are one person. */
const personOf = (name: string) => name.normalize('NFKC').toLowerCase();

export const isAmong = (name: string, names: string[]) => names.map(personOf).includes(personOf(name));

export const sitsOn = ({ approvers }: Panel, name: string) => !approvers || approvers.includes(name);

function membersAmong(names: string[], panel: Panel): string[] {
  const members = names.filter((name) => sitsOn(panel, name));
  return [...new Map(members.map((name) => [personOf(name), name])).values()];
}

export function isReached(panels: Panel[], names: string[]): boolean {
  return panels.every((panel) => membersAmong(names, panel).length >= panel.quorum);
}

export function describePanels(panels: Panel[]): string {
  return panels
    .map(({ quorum, approvers }) => `${quorum} of ${approvers?.join(', ') ?? 'the approvers'}`)
    .join(', and ');
}

/** Why the request cannot be allowed even if everyone who has a key says yes. */
export function whyUnreachable({ caller, payload }: LiveRequest, keyHolders: string[]): string | undefined {
  const voters = [...keyHolders, ...(payload.allowedBy ?? [])].filter((name) => !isAmong(name, [caller]));
  const short = payload.ask.panels.find((panel) => !isReached([panel], voters));
  if (!short) return undefined;
  const able = membersAmong(voters, short).join(' and ');
  return [
    `It cannot be allowed yet: ${able ? `only ${able}` : 'nobody'} can count towards that.`,
    'Each person needs a key from "token create NAME --approver", and the caller never counts.',
  ].join(' ');
}
