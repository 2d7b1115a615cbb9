import type { Node } from 'jsonc-parser';
import { appendTo, inline, propertyOf } from '../../base/edit/append.js';
import { sameJson } from '../../base/json/digest.js';
import { parseJsonc, readText } from '../../base/json/jsonc.js';
import { replaceFile } from '../../base/system/replace-file.js';
import { validate } from './validate.js';

export function withRules(original: string, file: string, rules: object[]): string {
  const eol = original.includes('\r\n') ? '\r\n' : '\n';
  return rules.reduce<string>((text, rule) => {
    const root = parseJsonc(text, file).root as Node;
    const list = propertyOf(root, 'rules')?.children?.[1];
    return list
      ? appendTo(text, list, inline(rule))
      : appendTo(text, root, `"rules": [${eol}    ${inline(rule)}${eol}  ]`);
  }, original);
}

let lastEdit: Promise<unknown> = Promise.resolve();

/** Adds those of the rules that the config lacks. One edit waits for another, and an invalid result is never saved. */
export function addRules(file: string, rules: object[]): Promise<void> {
  const edit = lastEdit.then(() => {
    const before = readText(file);
    const present = validate(parseJsonc(before, file)).rules ?? [];
    const text = withRules(
      before,
      file,
      rules.filter((rule) => !present.some((other) => sameJson(other, rule))),
    );
    validate(parseJsonc(text, file));
    return replaceFile(file, text);
  });
  lastEdit = edit.catch(() => {});
  return edit;
}
