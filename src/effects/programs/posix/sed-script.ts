/** The files that a script names. */
export interface NamedFiles {
  read: string[];
  write: string[];
}

const BRACKETS = /\[\^?\]?(?:\[:\w+:\]|\[(?![:.=])|[^[\]\n])*\]/y;

class SedScript {
  readonly files: NamedFiles = { read: [], write: [] };
  #at = 0;

  constructor(private readonly text: string) {}

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.text)?.[0];
    this.#at += found?.length ?? 0;
    return found;
  }

  /** Passes the next delimiter. In a regular expression, one between brackets does not count. */
  #passes(delimiter: string, isRegex: boolean): boolean {
    for (;;) {
      const next = this.text[this.#at];
      const piece = this.#take(isRegex && next === '[' ? BRACKETS : /\\[\s\S]|[^\\\n]/y);
      if (piece === undefined || piece === delimiter) return piece !== undefined;
    }
  }

  #delimiter = () => this.#take(/[!-/:-@^-`|~]/y);

  #address(): boolean {
    if (this.#take(/\d+(?:~\d+)?|[+~]\d+|\$/y) || !/[/\\]/.test(this.text[this.#at] ?? '')) return true;
    this.#take(/\\/y);
    const delimiter = this.#delimiter();
    return delimiter !== undefined && this.#passes(delimiter, true) && this.#take(/[IM]*/y) !== undefined;
  }

  #ends = () => this.#take(/[ \t]*(?=[;\n}]|$)/y) !== undefined;

  #file(kind: keyof NamedFiles): boolean {
    this.#take(/[ \t]*/y);
    const name = this.#take(/[^\n]+/y);
    if (name) this.files[kind].push(name);
    return name !== undefined;
  }

  #replaces(isRegex: boolean): boolean {
    const delimiter = this.#delimiter();
    if (!delimiter || !this.#passes(delimiter, isRegex) || !this.#passes(delimiter, false)) return false;
    this.#take(/[gpiImM\d]*/y);
    return this.#take(/w/y) ? this.#file('write') : this.#ends();
  }

  #command(): boolean {
    if (!this.#address() || (this.#take(/[ \t]*,[ \t]*/y) && !this.#address())) return false;
    this.#take(/[ \t]*!?[ \t]*/y);
    if (this.#take(/\{|#[^\n]*/y)) return true;
    if (this.#take(/[}=dDFgGhHnNpPxz]|[lqQ] *\d*/y)) return this.#ends();
    // On macOS a label takes the rest of its line, so a backslash there would not join the next one.
    if (this.#take(/[:btT] *\w*/y)) return this.#ends() && !this.#take(/[^\n]*\\\n/y);
    if (this.#take(/[aic](?![ \t]*\\\\)(?:\\[\s\S]|[^\\\n])+/y)) return true;
    if (this.#take(/[rR]/y)) return this.#file('read');
    if (this.#take(/[wW]/y)) return this.#file('write');
    const letter = this.#take(/[sy]/y);
    return letter !== undefined && this.#replaces(letter === 's');
  }

  isRead(): boolean {
    for (;;) {
      this.#take(/[ \t\n;]*/y);
      if (this.#at === this.text.length) return true;
      if (!this.#command()) return false;
    }
  }
}

/** There are none for a script that runs a command, or that is not read to its end. */
export function filesOfSedScript(text: string): NamedFiles | undefined {
  const script = new SedScript(text);
  return script.isRead() ? script.files : undefined;
}
