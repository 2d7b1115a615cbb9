import { existsSync } from 'node:fs';
import { type Arg, exactly, literal } from '../../shell/arg.js';
import type { Program, Programs } from '../program.js';
import type { Use } from '../use.js';
import { connects } from './database-hosts.js';

/** What a client does with a text before the database sees it. */
interface Client {
  /** Its own commands that only describe the schema, or set how rows are printed. */
  harmless?: RegExp;
  /** Any other command of its own. */
  acts: RegExp;
}

const SQLITE: Client = {
  harmless:
    /^\.(?:(?:tables?|schema|fullschema|indexes|indices|databases)(?: [\w%]+)?|headers? (?:on|off)|mode [a-z]+)$/,
  // The client adds tables that read files, and these take a file's name from a WHERE clause too.
  acts: /^\s*[.#]|fsdir|zipfile|sqlite_db(?:page|data|ptr)/im,
};
const PSQL: Client = { harmless: /^\\(?:d[finstvx]?S?\+?|l\+?|conninfo)(?: [\w.*]+)?;?$/, acts: /\\/ };
const MYSQL: Client = {
  acts: /\\|(?:^|;)\s*(?:system|source|tee|pager|edit|connect|delimiter|charset|prompt)\b/im,
};

/** Says what the texts do. A change is also one to `file`, where the database is that. */
function runs(use: Use, texts: Arg[], { harmless, acts }: Client, file?: Arg): void {
  if (use.hasUnlisted) use.doubt('an option of it is not known; do without it');
  if (texts.length === 0) use.doubt('give it the SQL in the line, and not from a file or a pipe');
  for (const text of texts.map(exactly)) {
    if (text === undefined) use.doubt('give it the SQL as a literal word');
    else if (harmless?.test(text)) use.add({ kind: 'read', says: 'reads from the database' });
    else if (acts.test(text))
      use.doubt("the client's own commands can run programs and touch files; give it plain SQL");
    else use.look((use) => runsSql(use, text, file));
  }
}

async function runsSql(use: Use, sql: string, file?: Arg): Promise<void> {
  const { effectsOfSql } = await import('../../sql/effects.js');
  for (const effect of await effectsOfSql(sql, use.around.scene.spend)) {
    // The client's name says nothing of the next statement, so no change is remembered by it.
    if (effect.doubt) use.doubt(effect.doubt);
    else use.add(effect.kind === 'read' ? effect : { ...effect, prefix: undefined });
    if (file && effect.kind === 'write') use.path('write', file);
  }
}

function sqlite(use: Use): void {
  const [database, ...texts] = use.operands;
  const file = database?.value === ':memory:' ? undefined : database;
  if (file?.start.startsWith('file:')) use.doubt('name the database by its path');
  else if (file) {
    use.path('read', file);
    const isThere = use.around.scene.site.local && existsSync(use.locate(file) ?? '');
    // It makes a database that is missing.
    if (!isThere && !use.has('-readonly')) use.path('write', file);
  }
  runs(use, texts, SQLITE, file);
}

function psql(use: Use): void {
  connects(use, {
    scheme: 'postgresql',
    databases: [...use.values('-d --dbname'), ...use.operands],
    ports: use.values('-p --port'),
    hostVariable: 'PGHOST',
    overriding: ['PGHOSTADDR', 'PGSERVICE'],
  });
  const settings = use.values('-v --set -P --pset').map(exactly);
  if (!settings.every((setting) => /^(?:ON_ERROR_STOP=\w+|pager=off)$/.test(setting ?? '')))
    use.doubt('do without its variables and settings');
  runs(use, [...use.values('-c --command'), ...(use.has('-l --list') ? [literal('\\l')] : [])], PSQL);
}

function mysql(use: Use): void {
  connects(use, {
    scheme: 'mysql',
    databases: [...use.values('-D --database'), ...use.operands],
    ports: use.values('-P --port'),
    hostVariable: 'MYSQL_HOST',
  });
  const texts = use.values('-e --execute');
  if (texts.length > 1) use.doubt('it joins its texts into one; give it a single -e');
  // At the end, \G only prints the rows downwards.
  const plain = texts.map((text) => ({ ...text, value: text.value?.replace(/\\G;?\s*$/, '') }));
  runs(use, plain, MYSQL);
}

const MYSQL_CLIENT: Program = {
  flags: `-A -B -E -H -N -r -s -t -v -X -p* --password --batch --html --no-auto-rehash --raw --silent --skip-column-names
    --table --verbose --vertical --xml`,
  text: '-D -e -h -P -u --database --execute --host --port --user --connect-timeout --protocol --ssl-mode',
  operands: 'text',
  more: mysql,
};

export const DATABASES: Programs = {
  sqlite3: {
    syntax: 'whole',
    flags: `-ascii -bail -batch -box -column -csv -echo -header -html -json -line -list -markdown -noheader -quote -readonly
      -safe -table -tabs`,
    text: '-newline -nullvalue -separator',
    operands: 'text',
    more: sqlite,
  },
  psql: {
    flags: `-1 -A -H -l -q -t -w -x -X --csv --expanded --html --list --no-align --no-password --no-psqlrc --quiet
      --single-transaction --tuples-only`,
    text: '-c -d -F -h -p -P -U -v --command --dbname --field-separator --host --port --pset --set --username',
    operands: 'text',
    more: psql,
  },
  'mysql mariadb': MYSQL_CLIENT,
};
