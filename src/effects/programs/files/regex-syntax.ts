/** Parses the regular expressions of grep, sed and their kin into a tree whose leaves are JavaScript's. */

/** `perl` also serves for Rust's and Go's. `emacs` is GNU find's. */
export type Dialect = 'fixed' | 'basic' | 'extended' | 'perl' | 'emacs';

export type Atom =
  /** One character, or with `isAnchor` a place between two. */
  | { source: string; isAnchor?: boolean }
  | { branches: Piece[][]; captures: boolean }
  /** A back reference or a look-around: it stands for any text. */
  | { isOpaque: true };

export interface Piece {
  atom: Atom;
  min: number;
  max: number;
  isLazy?: boolean;
}

const LONGEST = 4000;
const DEEPEST = 20;
const OPAQUE: Atom = { isOpaque: true };

const NAMED_CLASSES: Record<string, string> = {
  alnum: 'A-Za-z0-9',
  alpha: 'A-Za-z',
  blank: ' \\t',
  cntrl: '\\x00-\\x1f\\x7f',
  digit: '0-9',
  graph: '!-~',
  lower: 'a-z',
  print: ' -~',
  punct: '!-/:-@\\[-`{-~',
  space: '\\s',
  upper: 'A-Z',
  word: '\\w',
  xdigit: '0-9A-Fa-f',
};
const WORD_EDGES: Record<string, string> = { b: '\\b', B: '\\B', '<': '\\b(?=\\w)', '>': '\\b(?<=\\w)' };

class Unsupported extends Error {}

function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/-]/g, '\\$&');
}

/** The branches of the pattern, or undefined if it uses something that is not understood. */
export function parseRegex(pattern: string, dialect: Dialect): Piece[][] | undefined {
  if (pattern.length > LONGEST) return undefined;
  if (dialect === 'fixed') return [pattern.split('').map((char) => once({ source: escapeRegex(char) }))];
  try {
    return new RegexParser(pattern, dialect).branches(0);
  } catch (error) {
    if (error instanceof Unsupported) return undefined;
    throw error;
  }
}

function once(atom: Atom): Piece {
  return { atom, min: 1, max: 1 };
}

class RegexParser {
  private at = 0;

  constructor(
    private readonly pattern: string,
    private readonly dialect: Dialect,
  ) {}

  branches(depth: number): Piece[][] {
    if (depth > DEEPEST) throw new Unsupported();
    const branches: Piece[][] = [[]];
    while (this.at < this.pattern.length) {
      const pieces = branches.at(-1) as Piece[];
      if (depth > 0 && this.eatOperator(')')) return branches;
      if (this.eatOperator('|')) branches.push([]);
      else if (!this.repeat(pieces)) pieces.push(once(this.atom(depth, pieces.length === 0)));
    }
    if (depth > 0) throw new Unsupported();
    return branches;
  }

  private get isBasic(): boolean {
    return this.dialect === 'basic' || this.dialect === 'emacs';
  }

  private spelled(operator: string): string {
    const isBare = !this.isBasic || operator === '*' || (this.dialect === 'emacs' && '+?'.includes(operator));
    return isBare ? operator : `\\${operator}`;
  }

  private eat(text: string): boolean {
    const found = this.pattern.startsWith(text, this.at);
    if (found) this.at += text.length;
    return found;
  }

  private eatOperator(operator: string): boolean {
    return this.eat(this.spelled(operator));
  }

  private repeat(pieces: Piece[]): boolean {
    const bounds = this.bounds();
    if (!bounds) return false;
    const last = pieces.at(-1);
    // Programs disagree on a repeat of nothing, of an anchor or of a repeat.
    if (last?.min !== 1 || last.max !== 1 || 'isAnchor' in last.atom) throw new Unsupported();
    [last.min, last.max] = bounds;
    last.isLazy = this.dialect === 'perl' && this.eat('?');
    return true;
  }

  private bounds(): [number, number] | undefined {
    if (this.eatOperator('*')) return [0, Infinity];
    if (this.eatOperator('+')) return [1, Infinity];
    if (this.eatOperator('?')) return [0, 1];
    const interval = (this.isBasic ? /\\\{ *(\d*) *(,?) *(\d*) *\\\}/y : /\{ *(\d*) *(,?) *(\d*) *\}/y).exec(
      this.pattern.slice(this.at, this.at + 30),
    );
    if (!interval) return undefined;
    const [whole, min, comma, max] = interval;
    if (!min || whole.includes(' ')) throw new Unsupported();
    this.at += whole.length;
    return [Number(min), comma ? Number(max || Infinity) : Number(min)];
  }

  private atom(depth: number, isFirst: boolean): Atom {
    if (this.eatOperator('(')) return this.group(depth);
    const char = this.pattern[this.at++] as string;
    if (char === '.') return { source: '[^\\n]' };
    if (char === '[') return this.bracket();
    if (char === '\\') return this.escape();
    if (char === '^' && (isFirst || !this.isBasic)) return { source: '^', isAnchor: true };
    const isLast = /^(\\[)|]|$)/.test(this.pattern.slice(this.at, this.at + 2));
    if (char === '$' && (isLast || !this.isBasic)) return { source: '(?=\\r?$)', isAnchor: true };
    return { source: escapeRegex(char) };
  }

  private group(depth: number): Atom {
    if (this.dialect !== 'perl' || !this.eat('?')) return { branches: this.branches(depth + 1), captures: true };
    if (this.eat(':')) return { branches: this.branches(depth + 1), captures: false };
    if (!['=', '!', '<=', '<!'].some((kind) => this.eat(kind))) throw new Unsupported();
    this.branches(depth + 1);
    return OPAQUE;
  }

  private escape(): Atom {
    const char = this.pattern[this.at++];
    if (char === undefined || char === '`' || char === "'") throw new Unsupported();
    const edge = WORD_EDGES[char];
    if (edge) return this.dialect === 'perl' && !/b/i.test(char) ? OPAQUE : { source: edge, isAnchor: true };
    if ('wWsS'.includes(char)) return { source: `\\${char}` };
    // GNU's grep takes `\d` and `\t` for letters, and BSD's does not.
    if ('dDtr'.includes(char)) return this.dialect === 'perl' ? { source: `\\${char}` } : OPAQUE;
    if (/[1-9K]/.test(char) && !/\d/.test(this.pattern[this.at] ?? '')) return OPAQUE;
    if (/\w/.test(char)) throw new Unsupported();
    return { source: escapeRegex(char) };
  }

  private bracket(): Atom {
    let source = this.eat('^') ? '[^' : '[';
    for (let isFirst = true; isFirst || !this.eat(']'); isFirst = false) source += this.member();
    source += ']';
    try {
      new RegExp(source);
    } catch {
      throw new Unsupported();
    }
    return { source };
  }

  private member(): string {
    const named = /^\[:(\w+):\]/.exec(this.pattern.slice(this.at, this.at + 12));
    const members = NAMED_CLASSES[named?.[1] ?? ''];
    if (named && typeof members === 'string') {
      this.at += named[0].length;
      return members;
    }
    const isNested = this.dialect === 'perl' ? /^(\[|&&|--|~~)/ : /^\[[:.=]/;
    if (isNested.test(this.pattern.slice(this.at, this.at + 2))) throw new Unsupported();
    const char = this.pattern[this.at++];
    if (char === undefined || char > '~') throw new Unsupported();
    if (char !== '\\') return char === '-' ? char : escapeRegex(char);
    const next = this.pattern[this.at] ?? '';
    if (this.dialect !== 'perl') {
      // To sed, but not to grep, `\n` and `\t` are one character here.
      if (/\w/.test(next)) throw new Unsupported();
      return '\\\\';
    }
    this.at++;
    if (/[^\WwWsSdDtrn]/.test(next)) throw new Unsupported();
    return /\w/.test(next) ? `\\${next}` : escapeRegex(next);
  }
}
