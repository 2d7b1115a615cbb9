import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { destinationOf, isWithin, orNothing } from '../../../effects/project.js';

/** Kinds of file system whose files are on another machine, or on the host of a virtual one. */
const NETWORK =
  /^(?:nfs\d?|cifs|smb\w*|afs|afpfs|webdav|davfs|ceph|glusterfs|lustre|9p|vboxsf|fuse\.(?:sshfs|rclone|s3fs|gcsfuse|glusterfs|ceph-fuse|gvfsd-fuse))$/;

/** A line of Linux's /proc/mounts, or of what `mount` prints on macOS. */
const MOUNT = /^\S+ (\/\S*) (\S+) \S+ \d+ \d+$|^.+? on (\/.*) \((\w+)/gm;

const unescaped = (folder: string) =>
  folder.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8)));

function mountTable(): string {
  if (process.platform === 'linux') return readFileSync('/proc/mounts', 'utf8');
  return process.platform === 'darwin'
    ? execFileSync('/sbin/mount', { encoding: 'utf8', timeout: 5000 })
    : '';
}

/** The kind of network folder that a file is in, if it is in one. */
export function networkKindOf(file: string, mounts = orNothing(mountTable) ?? ''): string | undefined {
  const real = destinationOf(file);
  // Windows resolves a mapped drive to its share.
  if (process.platform === 'win32') return /^\\\\(?![?.]\\[a-z]:)/i.test(real) ? 'a share' : undefined;
  const nearest = [...mounts.matchAll(MOUNT)]
    .map((line) => ({ folder: unescaped(line[1] ?? line[3] ?? ''), kind: line[2] ?? line[4] ?? '' }))
    .filter(({ folder }) => isWithin(folder, real))
    .sort((a, b) => a.folder.length - b.folder.length)
    .at(-1);
  return nearest && NETWORK.test(nearest.kind) ? nearest.kind : undefined;
}
