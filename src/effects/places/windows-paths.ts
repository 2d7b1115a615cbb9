import { hostname } from 'node:os';

export const WINDOWS_PATH = /^(?:[a-z]:[\\/]|\\\\)/i;
/** Device prefixes, data streams, and names that Windows trims. */
const ALIAS = /^[\\/]{2}[?.]|^.{2,}:|[^\\/.][. ]+(?:[\\/]|$)|[\\/]\.+ [. ]*(?:[\\/]|$)/s;
/** As in PROGRA~1. Only the machine that has the file knows its long name. */
const SHORT_NAME = /(?:^|[\\/])[^\\/]{1,6}~\d+(?:\.[^\\/.]{1,3})?(?:[\\/]|$)/;
const SHARE = /^[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)(.*)$/s;
const LOOPBACK =
  /^(?:localhost|(?:127|0177|0x7f|0)(?:\.\w+)*|\d+|0x\w+|[-0]*-1\.ipv6-literal\.net)\.?(?:@.*)?$/i;

function isOwnMachine(host: string): boolean {
  return LOOPBACK.test(host) || host.split('.')[0]?.toLowerCase() === hostname().toLowerCase();
}

/** Whether Windows may take the path for a file that its text does not name. */
export function isWindowsAlias(text: string, local: boolean): boolean {
  const [, host, share = ''] = SHARE.exec(text) ?? [];
  const leadsAnywhere = host !== undefined && (isOwnMachine(host) || /^admin\$$/i.test(share));
  return ALIAS.test(text) || (!local && SHORT_NAME.test(text)) || (leadsAnywhere && !onItsDrive(text));
}

/** `\\host\C$\a` as `C:\a`, which it is if the host is the server's own machine under any name. */
export function onItsDrive(text: string): string | undefined {
  const [, , share = '', rest] = SHARE.exec(text) ?? [];
  return /^[a-z]\$$/i.test(share) ? `${share[0]}:${rest || '\\'}` : undefined;
}
