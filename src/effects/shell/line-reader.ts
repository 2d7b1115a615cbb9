import { type Effect, type Scene, unjudged } from '../../call/effect.js';
import type { Shell } from '../../call/site.js';
import { effectOn, isDevice } from '../paths.js';
import { describeProgram } from '../programs/index.js';
import { type Arg, literal, PIPED, UNKNOWN_ARG } from './arg.js';
import { evaluatesText } from './builtins.js';
import { type Expansion, expandValue, expandWord, type State } from './expand.js';
import { writesOneOfMany } from './made.js';
import { adviceOn, parseLine } from './parse.js';
import { costOfParsing } from './scanner.js';
import { type After, assign, beforeAnyRound, either, fewest, STATE_CHANGES } from './state-changes.js';
import {
  type Command,
  type CompoundCommand,
  fixedValue,
  type Redirect,
  type Script,
  type SimpleCommand,
} from './syntax.js';
import { effectOfSetting } from './variables.js';

const MAX_ROUNDS = 50;
const MAX_NESTED_LINES = 6;

/** What one reading of a line takes for granted, and what it finds that calls for another. */
export interface Reading {
  /** The programs whose output is taken for a word, such as `mktemp`, fail. */
  fails: boolean;
  /** Set once the line has such a word. */
  hasOutputWord?: boolean;
  /** The changes that may come before commands that are written ahead of them. */
  unordered: Set<Effect>;
  hasPattern?: boolean;
}

/** One shell's way through a line, down every branch. It notes effects as it goes. */
export class LineReader {
  /** What the last command printed, where that is known. */
  #output?: Arg;
  /** A substitution of the current command has failed. */
  #hasFailed = false;
  #hasBackground = false;

  constructor(
    private readonly scene: Scene,
    private readonly shell: Shell,
    private readonly effects: Effect[],
    private readonly reading: Reading,
    /** The line that runs this one. */
    private readonly outer?: LineReader,
  ) {}

  get #depth(): number {
    return this.outer ? this.outer.#depth + 1 : 0;
  }

  #earlier(): Effect[] {
    return [...(this.outer ? this.outer.#earlier() : this.reading.unordered), ...this.effects];
  }

  read(line: string, folder: string | undefined): void {
    this.scene.spend(costOfParsing(line));
    const { script, fault } =
      this.#depth > MAX_NESTED_LINES
        ? { script: [], fault: 'too many nested scripts' }
        : parseLine(line, this.shell);
    const from = this.effects.length;
    this.#script(script, [{ folder, variables: new Map() }]);
    if (fault) this.effects.push(unjudged(adviceOn(fault)));
    if (!this.#hasBackground) return;
    const last = script.at(-1)?.command;
    if (last?.kind !== 'simple' || last.source.trim() !== 'wait')
      for (const effect of this.effects.splice(from)) this.effects.push({ ...effect, isInBackground: true });
    this.#changesFirst(0);
  }

  /** Where commands run side by side or in rounds, each must be judged as if the others' changes came before it. */
  #changesFirst(from: number): void {
    const changes = ({ kind }: Effect) => kind === 'write' || kind === 'delete';
    const some = this.effects.splice(from);
    for (const effect of [...some.filter(changes), ...some.filter((one) => !changes(one))])
      this.effects.push(effect);
    for (const effect of some.filter(changes)) this.reading.unordered.add(effect);
  }

  #script(script: Script, states: State[]): After {
    let after = either(...states);
    let [joint, listStart] = [';', states];
    for (let at = 0; at < script.length; at++) {
      const pipeline = [script[at]];
      while (script[at]?.joint === '|') pipeline.push(script[++at]);
      const entering = fewest(
        joint === '&&' ? after.ok : joint === '||' ? after.failed : [...after.ok, ...after.failed],
      );
      if (joint !== '&&' && joint !== '||') listStart = entering;
      // What follows an `exit` is read too, in case that does not end the shell.
      let ran = this.#pipeline(
        pipeline.flatMap((step) => step?.command ?? []),
        entering.length > 0 || this.reading.fails
          ? entering
          : fewest([...after.ok, ...after.failed, ...states]),
      );
      if (entering.length === 0) ran = either();
      if (pipeline[0]?.negated) ran = { ok: ran.failed, failed: ran.ok };
      after = {
        ok: joint === '||' ? [...after.ok, ...ran.ok] : ran.ok,
        failed: joint === '&&' ? [...after.failed, ...ran.failed] : ran.failed,
      };
      joint = script[at]?.joint ?? ';';
      this.#hasBackground ||= joint === '&';
      if (joint === '&') after = either(...listStart, ...after.ok, ...after.failed);
    }
    if (script.some((step, at) => at < script.length - 1 && step.joint !== '|')) this.#output = undefined;
    return after;
  }

  #pipeline(commands: Command[], states: State[]): After {
    const from = this.effects.length;
    const afters = states.map((state) => {
      let after = either(state);
      this.#output = undefined;
      for (const [at, command] of commands.entries()) {
        const keepsPipe = at > 0 && command.redirects.every(({ kind }) => kind === 'write');
        after = this.#command(command, state, this.#output ?? (keepsPipe ? PIPED : undefined));
      }
      // Only zsh runs the last command of a pipeline in the shell itself.
      return commands.length === 1 ? after : either(state, ...after.ok, ...after.failed);
    });
    const isLoop = commands[0]?.kind === 'loop';
    if (commands.length > 1 || isLoop) this.#changesFirst(from);
    if (states.length > 1) this.#output = undefined;
    return { ok: afters.flatMap(({ ok }) => ok), failed: afters.flatMap(({ failed }) => failed) };
  }

  #expansion(state: State, source?: string): Expansion {
    return {
      scene: this.scene,
      state,
      add: (effect) => this.effects.push({ source, ...effect }),
      earlier: () => {
        this.reading.hasPattern = true;
        return this.#earlier();
      },
      outputOf: (script) => {
        this.#script(script, [state]);
        const output = this.#output;
        this.reading.hasOutputWord ||= output?.mayFail;
        if (output?.mayFail && this.reading.fails) {
          this.#hasFailed = true;
          return literal('');
        }
        return output?.value === undefined || output.reach
          ? output
          : literal(output.value.replace(/\n+$/, ''));
      },
    };
  }

  #command(command: Command, state: State, piped?: Arg): After {
    this.scene.spend(100);
    const expansion = this.#expansion(state, command.kind === 'simple' ? command.source : undefined);
    const inputs = command.redirects.flatMap((redirect) => this.#redirect(redirect, expansion));
    const input = inputs.length === 0 ? piped : inputs.length === 1 && !piped ? inputs[0] : undefined;
    const after =
      command.kind === 'simple'
        ? this.#simple(command, expansion, input)
        : this.#compound(command, expansion);
    if (
      command.kind !== 'simple' ||
      command.redirects.some(({ kind, silences }) => kind !== 'text' && !silences)
    )
      this.#output = undefined;
    // A redirection that fails keeps the command from running.
    return command.redirects.length > 0 ? { ok: after.ok, failed: [state, ...after.failed] } : after;
  }

  /** Gives what the command reads, if this redirection feeds it. */
  #redirect({ kind, target, appends }: Redirect, expansion: Expansion): Arg[] {
    if (kind === 'copy' && !/^[12-]$/.test(fixedValue(target) ?? ''))
      expansion.add(unjudged('redirect it to a file by name, or to &1 or &2'));
    if (kind === 'copy') return [];
    if (kind === 'text') return [expandValue(target, expansion)];
    const { state, scene, add } = expansion;
    const asWritten = target.some((part) => part.kind === 'pattern') ? [expandValue(target, expansion)] : [];
    for (const { value } of [...expandWord(target, expansion), ...asWritten]) {
      if (/^\/dev\/(?:tcp|udp)\//.test(value ?? '')) add({ kind: 'send', target: value });
      else if (!isDevice(value ?? '', kind))
        add({ ...effectOn(kind, value, { folder: state.folder, site: scene.site }), losesNothing: appends });
    }
    return kind === 'read' ? [UNKNOWN_ARG] : [];
  }

  #simple({ assignments, words }: SimpleCommand, expansion: Expansion, input?: Arg): After {
    const { state, add } = expansion;
    this.#hasFailed = false;
    const isExport = words[0] && fixedValue(words[0]) === 'export';
    const args = words.flatMap((word) =>
      isExport ? expandValue(word, expansion) : expandWord(word, expansion),
    );
    const [program, ...rest] = args;
    let assigned = state;
    for (const { name, value } of assignments) {
      const now = { ...expansion, state: assigned };
      assigned = assign(now, name, expandValue(value, now), program !== undefined);
    }
    this.#output = undefined;
    if (!program && this.#hasFailed) return { ok: [], failed: [assigned] };
    if (!program) return either(assigned);
    const known = args.map(({ value, start }) => value ?? (isExport ? /^\w+=/.exec(start)?.[0] : undefined));
    const builtin = STATE_CHANGES.get(program.value);
    if (evaluatesText(known))
      add(unjudged(`write it without this use of "${program.value}", which can run text`));
    else if (builtin && (rest.length > 0 || !isExport))
      return builtin(
        rest,
        expansion,
        this.effects.some(({ kind }) => kind === 'delete'),
      );
    else {
      const from = this.effects.length;
      this.#output = this.#program(args, expansion, input);
      if (writesOneOfMany(args, this.effects.slice(from), state.folder, this.scene))
        add(unjudged('name the file that it writes, which now depends on what a pattern finds'));
    }
    // dash keeps an assignment that comes before one of its own commands.
    return program.value === ':' || program.value === 'set' ? either(state, assigned) : either(state);
  }

  #program(args: Arg[], { scene, state, add }: Expansion, input?: Arg): Arg | undefined {
    return describeProgram(args, {
      scene,
      shell: this.shell,
      folder: state.folder,
      input,
      add,
      set: (name, value) => {
        const effect = effectOfSetting(name, value, true);
        if (effect) add(effect);
      },
      effectsOf: (line, folder, shell) => {
        const effects: Effect[] = [];
        new LineReader(scene, shell, effects, this.reading, this).read(line, folder);
        return effects;
      },
    });
  }

  #compound(command: CompoundCommand, expansion: Expansion): After {
    const { state } = expansion;
    if (command.kind === 'if') return this.#branches(command.scripts, state);
    if (command.kind === 'loop') return this.#loop(command, expansion);
    const after = this.#script(command.scripts.flat(), [state]);
    return command.kind === 'group' ? after : either(state);
  }

  /** The scripts are pairs of a test and a body, and then perhaps what follows `else`. */
  #branches(scripts: Script[], state: State): After {
    const ends: State[] = [];
    let untaken = [state];
    for (let at = 0; at < scripts.length; at += 2) {
      const [test = [], body] = [scripts[at], scripts[at + 1]];
      const tested = this.#script(test, untaken);
      const taken = body ? this.#script(body, fewest(tested.ok.length > 0 ? tested.ok : untaken)) : tested;
      ends.push(...taken.ok, ...taken.failed);
      if (body) untaken = fewest(tested.failed.length > 0 ? tested.failed : untaken);
    }
    return either(...ends, ...(scripts.length % 2 === 0 ? untaken : []));
  }

  #loop(loop: CompoundCommand, expansion: Expansion): After {
    const { scripts, each } = loop;
    const values = each?.values.flatMap((word) => expandWord(word, expansion)) ?? [];
    const state = beforeAnyRound(expansion.state, loop);
    for (const value of values.length > 0 && values.length <= MAX_ROUNDS ? values : [UNKNOWN_ARG]) {
      const given = value.value === undefined ? UNKNOWN_ARG : value;
      const start = each ? assign({ ...expansion, state }, each.name, given, false) : state;
      this.#script(scripts.flat(), [start]);
    }
    return either(state);
  }
}
