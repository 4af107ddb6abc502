/** Splits a sed script into its commands. */
import { TOKEN } from '../../../shell/text';

export interface SedCommand {
  name: string;
  hasAddress: boolean;
  /** The file of `r`, `w` and `s///w`, or the command of `e`. */
  argument?: string;
  substitution?: { pattern: string; replacement: string; flags: string };
}

const SPACE = /[ \t]*/y;
const NUMBER = new RegExp(`[+~]?[\\d${TOKEN}]+(~[\\d${TOKEN}]+)?|\\$`, 'y');
const REST_OF_LINE = /[^\n]*/y;

class Malformed extends Error {}

/** Undefined if the script is not understood. `;` ends a label for GNU and not for BSD: GNU's reading shows more. */
export function parseSedScript(script: string): SedCommand[] | undefined {
  try {
    return new SedScanner(script).commands();
  } catch (error) {
    if (error instanceof Malformed) return undefined;
    throw error;
  }
}

class SedScanner {
  private at = 0;

  constructor(private readonly script: string) {}

  commands(): SedCommand[] {
    const commands: SedCommand[] = [];
    for (this.take(/[\s;]*/y); this.at < this.script.length; this.take(/[\s;]*/y)) {
      const hasAddress = this.address();
      if (hasAddress && this.take(/[ \t]*,[ \t]*/y) && !this.address()) throw new Malformed();
      this.take(/[ \t!]*/y);
      const name = this.script[this.at++] ?? '';
      commands.push({ name, hasAddress, ...this.rest(name) });
    }
    return commands;
  }

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const text = pattern.exec(this.script)?.[0] ?? '';
    this.at += text.length;
    return text;
  }

  private address(): boolean {
    if (this.take(NUMBER)) return true;
    const opening = this.take(/\/|\\[^\n]/y);
    if (!opening) return false;
    this.delimited(opening.at(-1) as string, true);
    this.take(/[IM]*/y);
    return true;
  }

  private rest(name: string): Partial<SedCommand> {
    if (/^[rRwWe]$/.test(name)) return { argument: this.restOfLine(name === 'e') };
    if (name === 's') return this.substitution();
    if (name === 'y') {
      const delimiter = this.delimiter();
      this.delimited(delimiter, false);
      this.delimited(delimiter, false);
    } else if (/^[aic]$/.test(name)) this.text();
    else if (name === '#') this.take(REST_OF_LINE);
    else if (/^[:btTv]$/.test(name)) this.take(/[ \t]*[^\s;]*/y);
    else if (/^[lLqQ]$/.test(name)) this.take(/[ \t]*\d*/y);
    else if (!/^[{}=dDgGhHnNpPxzF]$/.test(name)) throw new Malformed();
    return {};
  }

  private restOfLine(mayContinue = false): string {
    this.take(SPACE);
    const line = this.take(REST_OF_LINE);
    if (mayContinue && line.includes('\\')) throw new Malformed();
    return line;
  }

  /** The text of `a`, `i` and `c` runs to the first line break that no backslash precedes. */
  private text(): void {
    while (this.at < this.script.length && this.script[this.at] !== '\n') {
      this.at += this.script[this.at] === '\\' ? 2 : 1;
    }
  }

  private substitution(): Partial<SedCommand> {
    const delimiter = this.delimiter();
    const pattern = this.delimited(delimiter, true);
    const replacement = this.delimited(delimiter, false);
    const flags = this.take(new RegExp(`[gpiImMe\\d \\t${TOKEN}]*`, 'y')).replace(/\s/g, '');
    const argument = this.take(/w/y) ? this.restOfLine() : undefined;
    return { substitution: { pattern, replacement, flags }, argument };
  }

  private delimiter(): string {
    const delimiter = this.script[this.at++];
    if (delimiter === undefined || /[\n\\[\]]|[^\0-~]/.test(delimiter)) throw new Malformed();
    return delimiter;
  }

  /** In a pattern, a delimiter between brackets is an ordinary character. */
  private delimited(delimiter: string, isPattern: boolean): string {
    let text = '';
    for (;;) {
      const char = this.script[this.at++];
      if (char === undefined || (char === '\n' && isPattern)) throw new Malformed();
      if (char === delimiter) return text;
      text += char;
      if (char === '\\') text += this.script[this.at++] ?? '';
      else if (char === '[' && isPattern) text += this.bracket();
    }
  }

  private bracket(): string {
    let text = this.take(/\^?\]?/y);
    while (!this.take(/\]/y)) {
      const member = this.take(/\[([:.=])[^\n]{1,10}?\1\]|(?!\[[:.=])[^\n]/y);
      if (!member) throw new Malformed();
      text += member;
    }
    return `${text}]`;
  }
}
