/** A place in the source of a shell other than bash. What a token is depends on where it stands, so the parser asks for each by pattern. */
import { LIMITS } from '../../../model/limits';
import { Unreadable } from './tree';

export class Scanner {
  position = 0;
  private depth = 0;
  /** How many functions or script blocks are open. */
  blocks = 0;

  /** `spaces` matches what may stand between two words, and `blanks` line breaks too. */
  constructor(
    readonly source: string,
    private readonly spaces: RegExp,
    private readonly blanks: RegExp,
  ) {}

  get next(): string {
    return this.source.charAt(this.position);
  }

  /** `pattern` must be sticky. */
  peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    return pattern.exec(this.source);
  }

  match(pattern: RegExp): RegExpExecArray | null {
    const found = this.peek(pattern);
    this.position += found?.[0].length ?? 0;
    return found;
  }

  eat(text: string): boolean {
    const isThere = this.source.startsWith(text, this.position);
    if (isThere) this.position += text.length;
    return isThere;
  }

  /** Takes `text`, which may come after line breaks. */
  expect(text: string): void {
    if (!this.blank().eat(text)) this.fail();
  }

  /** Takes what follows any line breaks, or else stays where it is. */
  matchAhead(pattern: RegExp): RegExpExecArray | null {
    const start = this.position;
    const found = this.blank().match(pattern);
    if (!found) this.position = start;
    return found;
  }

  /** Skips spaces and comments. */
  space(): this {
    this.match(this.spaces);
    return this;
  }

  /** Skips line breaks too. */
  blank(): this {
    this.match(this.blanks);
    return this;
  }

  nested<T>(parse: () => T): T {
    if (++this.depth > LIMITS.nesting) throw new Unreadable('is nested too deeply to check');
    const result = parse();
    this.depth--;
    return result;
  }

  fail(): never {
    const rest = this.source.slice(this.position, this.position + 30).split('\n')[0];
    throw new Unreadable(rest ? `cannot be read at ${rest}` : 'ends too early');
  }
}
