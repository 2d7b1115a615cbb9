import { homeOf } from '../../paths.js';
import { type Arg, literal } from '../../shell/arg.js';
import type { Program, Programs } from '../program.js';
import type { Use } from '../use.js';

const DATA = '-d --data --data-ascii --data-binary --json';
const FORM = '-F --form';
const BODIES = `${DATA} ${FORM} --data-raw --data-urlencode --form-string -T --upload-file`;
const OUTPUTS = '-o --output';
const LOGS = '-D --dump-header -c --cookie-jar --stderr --trace --trace-ascii --etag-save';

function requests(use: Use, urls: Arg[], methods: Arg[], hasBody: boolean): void {
  const verbs = methods.map(({ value }) => value?.toUpperCase() ?? 'DELETE');
  const kind = hasBody || verbs.some((verb) => verb !== 'GET' && verb !== 'HEAD') ? 'send' : 'fetch';
  for (const { value, start } of urls) {
    // With no scheme, curl guesses the protocol from a host such as `ftp.example.com`.
    const url = /^[\w+.-]+:\/|^(?:file:|(?:ftp|dict|ldap|imap|smtp|pop3)\.)/i.test(start)
      ? start
      : `http://${start}`;
    const [, end] = /^https?:\/\/(?:[\w.:@-]+|\[[\da-f:]+\](?::\d+)?)([/?#]|$)/i.exec(url) ?? [];
    // curl reads a list of URLs from the file that `@name` names.
    if (end === undefined || (end === '' && value === undefined) || start.startsWith('@'))
      use.doubt('give it a literal http or https URL');
    else use.add({ kind, target: url });
  }
  if (verbs.includes('DELETE')) use.add({ kind: 'delete', what: 'something on the server' });
}

/** Notes the file that an option's value names after a mark, as in `@file`. */
function readsMarked(use: Use, options: string, marked: RegExp, settled: RegExp): void {
  for (const { value, start } of use.values(options)) {
    const file = marked.exec(start)?.[1];
    if (value === undefined && (file !== undefined || !settled.test(start)))
      use.add({ kind: 'read', doubt: 'a value that is not literal may name a file' });
    else if (file !== undefined) use.path('read', literal(file));
  }
}

function saves(use: Use, files: Arg[], folder?: Arg): void {
  for (const file of files.filter(({ value }) => value !== '-')) {
    const value = folder?.value && file.value && `${folder.value}/${file.value}`;
    use.path('write', folder ? { start: '', value } : file);
  }
}

function nameIn({ value }: Arg): Arg {
  const name = value
    ?.replace(/[?#].*/s, '')
    .split('/')
    .at(-1);
  return name === undefined || /[%{[\\]/.test(name) ? { start: '' } : literal(name || 'index.html');
}

function curl(use: Use): void {
  const urls = [...use.operands, ...use.values('--url')];
  requests(use, urls, use.values('-X --request'), use.has(BODIES));
  readsMarked(use, `${DATA} -H --header -w --write-out`, /^@(.*)/s, /^./s);
  readsMarked(use, '--data-urlencode --url-query', /^[^=@]*@(.*)/s, /=/);
  readsMarked(use, FORM, /^[^=]*=[@<]([^;]*)/, /(?!)/);
  readsMarked(use, '-b --cookie', /^([^=]+)$/, /=/);
  const has = (options: string, pattern: RegExp) =>
    use.values(options).some(({ value }) => pattern.test(value ?? ''));
  if (
    has(FORM, /^[^=]*=[@<].*[",]|;\s*headers=/is) ||
    has('-T --upload-file', /[{[]/) ||
    has(OUTPUTS, /#\d/) ||
    has('-w --write-out', /^@|%output/) ||
    use.values('-w --write-out').some(({ value }) => value === undefined)
  )
    use.doubt('name each file that it reads or writes plainly');
  if (use.has('-n --netrc')) use.path('read', literal(`${homeOf(use.around.scene.site) ?? ''}/.netrc`));
  const named = use.has('-O --remote-name') ? urls.map(nameIn) : [];
  saves(use, [...use.values(OUTPUTS), ...named], use.values('--output-dir').at(-1));
  saves(use, use.values(LOGS));
}

const CURL: Program = {
  flags: `-# -4 -6 -f -g -G -i -I -k -L -n -N -O -q -s -S -v -V --silent --show-error --fail --fail-with-body --location --include
    --head --get --verbose --insecure --compressed --globoff --no-buffer --no-progress-meter --progress-bar --remote-name --netrc
    --create-dirs --retry-all-errors --retry-connrefused --http1.1 --http2 --tlsv1.2 --tlsv1.3 --ipv4 --ipv6 --version --help`,
  text: `${DATA} ${FORM} ${OUTPUTS} ${LOGS} --data-raw --data-urlencode --form-string --url --url-query --output-dir -X --request
    -H --header -A --user-agent -e --referer -u --user -b --cookie -w --write-out -m --max-time --connect-timeout --retry -r --range
    --retry-delay --retry-max-time --max-redirs --max-filesize --limit-rate --proto --oauth2-bearer -C --continue-at`,
  read: '-T --upload-file --cacert --key --netrc-file',
  code: `-K --config -x --proxy --preproxy --socks4 --socks4a --socks5 --socks5-hostname --resolve --connect-to --doh-url -J
    --unix-socket --abstract-unix-socket --remote-header-name --remote-name-all --variable --engine -: --next --proto-default`,
  operands: 'text',
  more: curl,
};

const WGET: Program = {
  flags:
    '-4 -6 -c -q -S -v -V -nv -nc --quiet --verbose --no-verbose --continue --no-clobber --spider --server-response --show-progress --no-check-certificate --version --help',
  text: `-O --output-document -o --output-file -P --directory-prefix -T --timeout -t --tries -U --user-agent --header --method
    --post-data --body-data --progress --max-redirect`,
  read: '--post-file --body-file --load-cookies',
  code: `-e --execute --config --use-askpass -i --input-file -r --recursive -m --mirror -p --page-requisites -x --force-directories
    --content-disposition --trust-server-names`,
  operands: 'text',
  more(use) {
    requests(
      use,
      use.operands,
      use.values('--method'),
      use.has('--post-data --post-file --body-data --body-file'),
    );
    saves(use, use.values('-O --output-document -o --output-file'));
    if (!use.has('-O --output-document --spider'))
      saves(use, use.operands.map(nameIn), use.values('-P --directory-prefix').at(-1));
  },
};

export const TRANSFERS: Programs = { curl: CURL, wget: WGET };
