import type { Effect, EffectKind, Ground, Reach, Scene } from '../../call/effect.js';
import type { Shell } from '../../call/site.js';
import { effectOn, isDevice, located, pathsIn } from '../paths.js';
import { isDisposable, projectFolderOf } from '../project.js';
import { isShellScript } from '../recipes/kinds.js';
import { type Arg, exactly, literal } from '../shell/arg.js';
import { namesIn } from '../tables.js';
import { holdsTracked } from '../tracked.js';
import { asksAboutCommand } from './command-words.js';
import type { Invocation, Option } from './options.js';
import type { ProgramTable } from './table.js';

const DESTROYS =
  /^(?:\w+:)*(?:rm|delete|destroy|drop|purge|wipe|flush|reset|fresh|truncate)(?:[:-][\w:-]+)?$/;

/** A word, or an option's value, that is a URL on another machine. */
const REMOTE_URL =
  /^(?:--?[\w-]+=)?((?!file:)[a-z][a-z\d+]*:\/\/(?!(?:localhost|127\.0\.0\.1)(?::\d+)?(?:\/|$)).+)/is;

/** What the shell lends to the description of one command. */
export interface Surroundings {
  scene: Scene;
  shell: Shell;
  folder?: string;
  /** What is piped or redirected into it, where that is known. */
  input?: Arg;
  add(effect: Effect): void;
  /** Notes a variable that is set for a program. */
  set(name: string, value: string | undefined): void;
  /** What another line would do, such as a script's body. */
  effectsOf(line: string, folder: string | undefined, shell: Shell): Effect[];
}

export interface Nested {
  /** Describes the command that a wrapper runs, and gives its output. */
  run(args: Arg[], changes?: Partial<Surroundings>): Arg | undefined;
  /** Describes the rest of the words by another entry, as the command of this one that `name` names. */
  continueAs(program: ProgramTable<Use>, args: Arg[], name?: string[]): void;
}

/** One command, with its options read, and the means to say what it does. */
export class Use {
  /** What it prints, for a substitution or the next command of a pipe. */
  output?: Arg;
  folder?: string;

  constructor(
    /** The program and its commands, as in `['git', 'stash', 'drop']`. */
    readonly name: string[],
    /** The words after the name. */
    readonly args: Arg[],
    readonly invocation: Invocation,
    readonly around: Surroundings,
    readonly nested: Nested,
  ) {
    this.folder = around.folder;
  }

  get operands(): Arg[] {
    return this.invocation.operands;
  }

  /** The operands before `--`, and those after it. */
  splitAtDashes(): [Arg[], Arg[]] {
    const at = this.invocation.dashesAt ?? this.operands.length;
    return [this.operands.slice(0, at), this.operands.slice(at)];
  }

  /** The options with one of these names, which have spaces between them. */
  options(names: string): Option[] {
    const wanted = namesIn(names);
    return this.invocation.options.filter(({ name }) => wanted.includes(name));
  }

  has(names: string): boolean {
    return this.options(names).length > 0;
  }

  /** It has an option that its entry does not list. */
  get hasUnlisted(): boolean {
    return this.invocation.options.some(({ kind }) => kind === 'unknown');
  }

  values(names: string): Arg[] {
    return this.options(names).flatMap(({ value }) => value ?? []);
  }

  add(effect: Effect): void {
    const command = [...this.name, ...this.args.map(({ value }) => value)];
    this.around.add({ command, prefix: this.name.length, ...effect });
  }

  /** Goes on with the description once the line is read, when git and the disk can be asked. */
  look(step: (use: Use, ground: Ground) => Promise<void>, kind: 'read' | 'write' = 'read'): void {
    const { name, args, invocation, around, nested, folder } = this;
    const look = async (ground: Ground) => {
      const found: Effect[] = [];
      const add = (effect: Effect) => void found.push(effect);
      await step(new Use(name, args, invocation, { ...around, folder, add }, nested), ground);
      return found;
    };
    this.add({ kind, look });
  }

  /** The absolute form of a path that the command names. */
  locate({ value }: Arg): string | undefined {
    return value === undefined ? undefined : located(value, this.folder, this.around.scene.site);
  }

  path(kind: EffectKind, arg: Arg, reach: Reach | undefined = arg.reach, more?: Partial<Effect>): void {
    const { value } = arg;
    // No file has the empty name.
    if (value === '') return;
    if (
      value !== undefined &&
      kind !== 'delete' &&
      (isDevice(value, kind) || (value === '-' && kind === 'read'))
    )
      return;
    this.add({
      ...effectOn(kind, value, { folder: this.folder, site: this.around.scene.site, reach }),
      ...more,
    });
    if (kind === 'delete' && arg.reach) this.discardUnlessDisposable(arg);
  }

  /** An effect on the folder that the command works in. */
  here(kind: EffectKind, more?: Partial<Effect>): void {
    this.add({ ...effectOn(kind, '.', { folder: this.folder, site: this.around.scene.site }), ...more });
  }

  discard(what: string, says?: string): void {
    this.add({ kind: 'discard', what, says, prefix: undefined });
  }

  /** For a folder that goes with all in it. */
  discardUnlessDisposable(arg: Arg, says?: string): void {
    const { site, project } = this.around.scene;
    const file = this.locate(arg);
    if (!(file && site.local && isDisposable(file, project)) || (project && holdsTracked(file, project)))
      this.discard(
        `${arg.reach?.isPicked ? 'the files that it picks' : 'all that is'} in ${arg.value ?? 'a folder'}`,
        says,
      );
  }

  /** A read of these words where they are paths, which counts for ask and deny rules only. */
  mention(args: Arg[]): void {
    if (args.length > 0) this.here('read', { mentions: this.#pathsIn(args) });
  }

  /**
   * Something that is not known, named by `words` after the command's name. Unless `remembered` is false,
   * "always allow" may name the first `named` of those words, so they must pin down what runs.
   */
  other(words: Arg[], remembered = true, named = words.length, more?: Partial<Effect>): void {
    const command = [
      ...this.name,
      ...words.map(({ value, likely }, at) => value ?? (at < named ? undefined : likely)),
    ];
    // HEAD is a commit, and as a file it matters only in git's own folder.
    const given = this.args.map((arg) => (arg.value === 'HEAD' ? literal('.') : arg));
    const mentions = this.#pathsIn([literal(this.name[0] ?? ''), ...given]);
    const prefix = remembered ? this.name.length + named : undefined;
    this.add({ kind: 'other', command, mentions, prefix, folder: this.folder ?? '', ...more });
    if (this.args.some(({ likely, value = likely, reach }) => value === undefined || reach))
      this.doubt('give it literal words');
  }

  /** A task or a program that is not known, so that what it is `given` may change all that it does. */
  task(name: Arg[], given: Arg[], more?: Partial<Effect>): void {
    this.other([...name, ...given], true, name.length, more);
  }

  /** A script that an interpreter runs. With none, or with one that is piped in, the code is inline. */
  script(file: Arg | undefined, given?: Arg[]): void {
    if (file?.value === undefined || file.value === '-' || /^\/(?:dev|proc)\//.test(file.value))
      this.inlineCode();
    else {
      this.task([file], given ?? this.args.slice(this.args.indexOf(file) + 1), {
        runsFile: this.locate(file),
      });
      this.unknownCode(file.value);
    }
  }

  /** What remembering the first words of a script or an unknown program must not take in. */
  unknownCode(file?: string): void {
    const { project, site } = this.around.scene;
    const isOwn = projectFolderOf(project, this.folder);
    // In another folder the same name is another script.
    if (project && !isOwn && file && located(file, undefined, site) === undefined) this.here('run');
    const word = this.args.slice(0, 5).find(({ value }) => DESTROYS.test(value ?? ''));
    // Its help is neither warned of nor remembered. A shell script often takes no notice of `--help`.
    if (word && asksAboutCommand(this.args.map(exactly)) && !isShellScript(file ?? ''))
      this.doubt(`it may take no notice of --help after "${word.value}"; ask for its general help`);
    else if (word)
      this.add({
        kind: 'discard',
        says: `may destroy something, as it has the word "${word.value}"`,
        prefix: undefined,
      });
    for (const { value } of this.args) {
      const target = REMOTE_URL.exec(value ?? '')?.[1];
      if (target) this.add({ kind: 'fetch', target });
    }
  }

  inlineCode(): void {
    this.doubt('it runs inline code; use plain commands, or a script of the project');
  }

  doubt(advice: string): void {
    this.add({ kind: 'other', doubt: advice, prefix: undefined });
  }

  #pathsIn(args: Arg[]): string[] {
    const { scene } = this.around;
    const paths = args.flatMap(({ likely, value = likely }) =>
      value === undefined ? [] : pathsIn(value, this.folder, scene.site),
    );
    scene.spend(paths.length * 20);
    return paths;
  }
}
