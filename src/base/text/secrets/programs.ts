import type { Source } from './values.js';

const USER = String.raw`\\?["']?[^\s:"']{0,200}`;

/** Flags that give a password to these programs only: `-p` is as often a port. Each pattern ends where the password starts. */
const FLAGS: Record<string, string> = {
  'mysql(?:dump|admin|import|show|check)?|mariadb(?:-dump|-admin)?|7z|7za|rar|unrar': String.raw`-p(?=\S)`,
  'sshpass|mongo(?:sh|dump|restore|export|import)?|cqlsh|twine|login': '-p ?',
  'curl|https?|xh': `(?:-[a-zA-Z]{0,6}[uU]|--user|--proxy-user|-a)[ =]?${USER}:(?!//)`,
  'redis-cli|valkey-cli': '-a ',
  'sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub': '-P ?',
  'ldap(?:search|add|modify|delete)|security': '-w ',
  smbclient: `(?:-U|--user)[ =]?${USER}%`,
  openssl: '(?:-k |-pass(?:in|out)? pass:)',
  'ssh-keygen': '-[NP] ',
  'secret set': '(?:-b|--body)[ =]',
};

const PROGRAMS = Object.entries(FLAGS).map(([names, flag]) => ({
  name: new RegExp(`^(?:${names})$`),
  flag: new RegExp(flag, 'y'),
}));
const NAMES = String.raw`\b(?:${Object.keys(FLAGS).join('|')})(?=(?:\.exe)? )`;
const NAMES_A_PROGRAM = new RegExp(NAMES);
const LANDMARK = new RegExp(String.raw`(${NAMES})|(?<=\s)-|[;|&]|(?<!\\)\n`, 'g');

/** Where the passwords start that a command line gives by a program's own flag. */
export function passwordStarts(source: Source): number[] {
  if (!NAMES_A_PROGRAM.test(source.text)) return [];
  const starts: number[] = [];
  let current: { flag: RegExp; quote: number } | undefined;
  for (const { 0: mark, 1: program, index } of source.text.matchAll(LANDMARK)) {
    if (program) {
      // A user or a database may have a program's name, as in `mysql -u login -pX`.
      const known = PROGRAMS.find(({ name }) => name.test(program));
      if (known && !(current && /\s-\S+ $/.test(source.before(index, 20))))
        current = { flag: known.flag, quote: source.quoteAt(index) };
    } else if (current && mark === '-') {
      const flag = source.read(current.flag, index);
      if (flag) starts.push(index + flag.length);
      // What follows sshpass's password is another command, whose `-p` is a port.
      if (flag?.startsWith('-p')) current = undefined;
    } else if (current?.quote === source.quoteAt(index)) current = undefined;
  }
  return starts;
}
