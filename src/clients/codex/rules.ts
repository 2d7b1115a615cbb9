// Codex's request for approval does not say why it is made, so the user's own reasons are looked for in their files.

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { variable } from '../../base/surroundings.js';
import { foldersUpFrom } from '../../effects/places/folders.js';
import { home, movedBy, pathsInFolder } from '../files/places.js';

export const TEXT_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*/g;
const ASKS_FOR_TOOL = /approval_mode["']?\s*=(?!\s*["'](?:approve|auto)["'])/;
/** A rule whose texts have been replaced by their numbers, and whose blanks are gone. */
export const PLAIN_CALL = /(\w+)\(((?:[a-z_]+=[\d,[\]]+)*)\)/g;

export const codexHome = () => movedBy('CODEX_HOME', home('.codex'));

export function layersFor(cwd: string): string[] {
  const system =
    process.platform === 'win32'
      ? path.join(variable('ProgramData') ?? 'C:\\ProgramData', 'OpenAI', 'Codex')
      : '/etc/codex';
  return [system, codexHome(), ...foldersUpFrom(cwd).map((folder) => path.join(folder, '.codex'))];
}

/** A file that cannot be read may say anything. */
function anyIn(folders: string[], ending: string, says: (text: string) => boolean): boolean {
  try {
    return folders
      .flatMap((folder) => pathsInFolder(folder))
      .some((file) => file.endsWith(ending) && says(readFileSync(file, 'utf8')));
  } catch {
    return true;
  }
}

/** The rules are a program. Anything in it but calls with literal texts may make any rule. */
function mayDecide(rules: string, line: string, wanted: 'prompt' | 'allow'): boolean {
  const texts: string[] = [];
  const code = rules
    .replace(TEXT_OR_COMMENT, (found) => (found[0] === '#' ? '' : `${texts.push(found.slice(1, -1)) - 1},`))
    .replace(/\s/g, '');
  if (code.replace(PLAIN_CALL, '') !== '' || /\d,\d/.test(code)) return true;
  const textsOf = (part = '') => (part.match(/\d+/g) ?? []).map((number) => texts[Number(number)] ?? '');
  // A text with an escape in it may stand for any other.
  const isInLine = (word: string) => word.includes('\\') || line.includes(path.basename(word).toLowerCase());
  return [...code.matchAll(PLAIN_CALL)].some(([, name, fields = '']) => {
    const [decision = 'allow'] = textsOf(/decision=(\d+)/.exec(fields)?.[1]);
    if (name !== 'prefix_rule' || decision === 'forbidden' || (decision === 'allow') !== (wanted === 'allow'))
      return false;
    const pattern = /pattern=\[([^a-z]*)\]/.exec(fields)?.[1] ?? '';
    return (pattern.match(/\[[^\]]*\]|\d+/g) ?? []).every((choices) => textsOf(choices).some(isInLine));
  });
}

/** Whether a rule with that decision may be about this line. It is enough that the rule's words are somewhere in it. */
export function mayHaveRule(decision: 'prompt' | 'allow', command: string, cwd: string): boolean {
  const layers = layersFor(cwd);
  // A rule may also be about the shell that Codex starts for the line.
  const line = `bash zsh pwsh powershell.exe -lc -c -command ${command.replace(/\\\n|["'\\]/g, '')}`;
  const folders = layers.map((layer) => path.join(layer, 'rules'));
  return (
    anyIn(folders, '.rules', (rules) => mayDecide(rules, line.toLowerCase(), decision)) ||
    (decision === 'prompt' && anyIn(layers, 'requirements.toml', (text) => text.includes('prefix_rules')))
  );
}

/** Whether the user has told Codex to ask about any MCP tool. */
export const asksForSomeTool = (cwd: string) =>
  anyIn(layersFor(cwd), '.toml', (text) => ASKS_FOR_TOOL.test(text));
