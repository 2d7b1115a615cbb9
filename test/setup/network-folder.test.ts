import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { networkKindOf } from '../../src/app/setup/doctor/network-folder.js';
import { Sandbox } from '../support/sandbox.js';

test.skipIf(process.platform === 'win32')(
  'a store is in a network folder if its nearest mount is one',
  () => {
    const box = new Sandbox();
    box.write('my share/a', '');
    symlinkSync('my share', box.path('link'));
    const linux = [
      '/dev/sda1 / ext4 rw 0 0',
      `nas:/home ${box.folder}/my\\040share nfs4 rw,vers=4.2 0 0`,
      `tmpfs ${box.folder}/my\\040share/local tmpfs rw 0 0`,
    ].join('\n');
    const macOS = `/dev/disk1 on / (apfs, local)\n//me@nas/home on ${box.path('my share')} (smbfs, nodev)`;
    const folders = ['my share', 'link', 'my share/local', 'my shared'];
    const kindsBy = (mounts) => folders.map((folder) => networkKindOf(box.path(folder, 'store.db'), mounts));
    expect(kindsBy(linux)).toEqual(['nfs4', 'nfs4', undefined, undefined]);
    expect(kindsBy(macOS)).toEqual(['smbfs', 'smbfs', 'smbfs', undefined]);
  },
);
