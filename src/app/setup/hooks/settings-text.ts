// Adds and removes this program's hooks in a client's settings. Every other character stays where it is.
import { findNodeAtLocation, type Node } from 'jsonc-parser';
import { appendTo } from '../../../base/edit/append.js';
import { JSONC, rangeOf } from '../../../base/edit/json-edit.js';
import { lineEndOf, remove } from '../../../base/edit/text-edit.js';
import { UserError } from '../../../base/errors.js';
import { sameJson } from '../../../base/json/digest.js';
import { parseJsonc } from '../../../base/json/jsonc.js';
import { asList, asObject, isObject, type JsonObject } from '../../../base/json/values.js';
import type { HookCommand } from '../../../clients/hook-client.js';
import type { Hookable } from '../../../clients/hookable.js';
import { commandIn, hooksIn } from '../../../clients/installed.js';

type Path = (string | number)[];
const PLACEHOLDER = '\0';

export class SettingsText {
  constructor(
    private readonly client: Hookable,
    public text: string,
  ) {}

  #parsed() {
    return parseJsonc(this.text.trim() ? this.text : '{}', this.client.settings.file());
  }

  at(...path: Path): unknown {
    return path.reduce((value, key) => Object(value)[key], this.#parsed().value);
  }

  #node(path: Path): Node {
    return findNodeAtLocation(this.#parsed().root as Node, path) as Node;
  }

  #append(path: Path, value: unknown, key?: string): void {
    const marked = appendTo(this.text, this.#node(path), PLACEHOLDER);
    const indent = /^[ \t]*(?=\0)/m.exec(marked)?.[0];
    const written =
      indent === undefined
        ? JSON.stringify(value)
        : JSON.stringify(value, null, indent.includes('\t') ? '\t' : 2).replaceAll(
            '\n',
            lineEndOf(marked) + indent,
          );
    this.text = marked.replace(PLACEHOLDER, () => (key ? `"${key}": ${written}` : written));
  }

  #remove(path: Path): void {
    const node = this.#node(path);
    this.text = remove(this.text, rangeOf(node.parent?.type === 'property' ? node.parent : node), JSONC);
  }

  /** Where this program's hooks for the event are, the last first. */
  #ours(event: string): Path[] {
    const list = this.at('hooks', event);
    const paths = (Array.isArray(list) ? list : []).flatMap((item, index) => {
      const hooks = hooksIn(item);
      const inner = hooks.flatMap((hook, at) => (commandIn(hook, this.client) ? at : []));
      const group = ['hooks', event, index];
      return inner.length > 0 && inner.length === hooks.length
        ? [group]
        : inner.map((at) => [...group, 'hooks', at]);
    });
    return paths.reverse();
  }

  get hasOurs(): boolean {
    return Object.keys(asObject(this.at('hooks'))).some((event) => this.#ours(event).length > 0);
  }

  install(command: HookCommand): void {
    const { events, settings } = this.client;
    const wanted = Object.entries(events).map(
      ([event, moment]) => [event, settings.item(command, moment)] as const,
    );
    const hooks = this.at('hooks');
    const hasLists = wanted.every(([event]) => Array.isArray(asObject(hooks)[event] ?? []));
    if (!isObject(this.at()) || !(hooks === undefined || isObject(hooks)) || !hasLists)
      throw new UserError(`${settings.file()} does not hold hooks in lists by event, and was left as it is.`);
    if (!this.text.trim()) this.text = '{\n}\n';
    for (const [key, value] of Object.entries(settings.base ?? {}))
      if (this.at(key) === undefined) this.#append([], value, key);
    if (!hooks) this.#append([], Object.fromEntries(wanted.map(([event, item]) => [event, [item]])), 'hooks');
    else for (const [event, item] of wanted) this.#put(event, item);
    for (const event of Object.keys(asObject(hooks)))
      if (!Object.hasOwn(events, event)) this.#drop(event, false);
  }

  #drop(event: string, keepsList: boolean): void {
    const ours = this.#ours(event);
    for (const path of ours) this.#remove(path);
    if (ours.length > 0 && asList(this.at('hooks', event)).length === 0 && !keepsList)
      this.#remove(['hooks', event]);
  }

  #put(event: string, item: JsonObject): void {
    const ours = this.#ours(event);
    if (ours.length === 1 && sameJson(this.at(...(ours[0] ?? [])), item)) return;
    for (const path of ours) this.#remove(path);
    if (this.at('hooks', event)) this.#append(['hooks', event], item);
    else this.#append(['hooks'], [item], event);
  }

  /** What is left empty goes too, unless the file had it before. */
  uninstall(original?: SettingsText): void {
    const isNew = (...path: Path) => original?.at(...path) === undefined;
    for (const event of Object.keys(asObject(this.at('hooks')))) this.#drop(event, !isNew('hooks', event));
    const isEmpty = (...path: Path) => Object.keys(asObject(this.at(...path))).length === 0;
    if (isEmpty('hooks') && isNew('hooks')) this.#remove(['hooks']);
    if (original && isEmpty('hooks'))
      for (const key of Object.keys(this.client.settings.base ?? {}))
        if (isNew(key) && this.at(key) !== undefined) this.#remove([key]);
  }
}
