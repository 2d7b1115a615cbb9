import { asList, asObject, type JsonObject } from '../../base/json/values.js';
import { RESULT_COLUMNS } from './functions.js';
import { nameOf, namesOf } from './names.js';

/** What PostgreSQL calls with no brackets, also in FROM. */
const BARE_FUNCTION =
  /^(?:current_(?:user|role|schema|catalog|date|time|timestamp)|(?:session|system)_user|localtime(?:stamp)?)$/;
/** `user` is one too, but a common table elsewhere. These are PostgreSQL's functions that could act on it. */
const ACTS_ON_USER = /^(?:pg_|lo_|ts_stat|binary_upgrade_|dblink)/;

/** PostgreSQL cuts names at 63 bytes, so two that start alike may be one. */
const keyOf = (name: string) => name.toLowerCase().slice(0, 20);

/**
 * PostgreSQL reads `x.name` as `name(x)` if `x` has no such column. That is harmless for a table's row,
 * which no built-in function acts on, but not for a plain value: a function in FROM, or any `(value).name`.
 */
export class Fields {
  readonly #tables = new Set(['excluded']);
  readonly #users = new Set<string>();
  /** For each name of a function in FROM, the columns that every function of that name is given. */
  readonly #functions = new Map<string, Set<string>>();
  readonly #used: { owner?: string; field: string }[] = [];

  /** Notes an item of FROM, or the target of a change. */
  addSource({ name, alias }: JsonObject, isCall: boolean): void {
    const parts = namesOf(name);
    const own = parts.at(-1) ?? '';
    const given = asObject(alias);
    // With no alias, `trim(…)` goes by the name of the function behind it.
    const key = keyOf(nameOf(given.name) ?? (isCall && own === 'trim' ? 'btrim' : own));
    if (isCall || BARE_FUNCTION.test(parts.join('.'))) {
      const known = this.#functions.get(key);
      const columns = namesOf(asList(given.columns).map((column) => asObject(column).name));
      this.#functions.set(key, new Set(columns.filter((column) => known?.has(column) ?? true)));
    } else {
      this.#tables.add(key);
      if (parts.join('.') === 'user') this.#users.add(key);
    }
  }

  /** Notes `a.b.c`. */
  addPath(parts: unknown): void {
    const [owner = '', field] = namesOf(parts).slice(-2);
    if (field !== undefined) this.#used.push({ owner: keyOf(owner), field });
  }

  /** Notes a mix of dots and subscripts, as in `t.a[1]` or `(a).b`. */
  addAccess({ root, access_chain }: JsonObject): void {
    const steps = asList(access_chain).map((step) => asObject(step).Dot);
    const path = nameOf(root) === undefined ? [] : [root];
    for (const [index, step] of steps.entries()) {
      if (step && path.length === index + 1) path.push(step);
      else if (step) this.#used.push({ field: nameOf(step) ?? '' });
    }
    this.addPath(path);
  }

  /** The first field that may be a call. */
  findCall(): string | undefined {
    return this.#used.find(({ owner, field }) => !this.#isColumn(owner, field))?.field;
  }

  #isColumn(owner: string | undefined, field: string): boolean {
    if (RESULT_COLUMNS.has(field)) return true;
    // MariaDB can advance a sequence as `ids.nextval`.
    if (owner === undefined || field.toLowerCase() === 'nextval') return false;
    if (this.#users.has(owner) && ACTS_ON_USER.test(field)) return false;
    return this.#functions.get(owner)?.has(field) ?? (this.#functions.size === 0 || this.#tables.has(owner));
  }
}
