/** Turns the words of one command into text. Substitutions in them are run as they are met. */
import type { HereDoc, ParsedScript, Word, WordPart } from 'unbash';
import { LIMITS, TooLarge } from '../model/limits';
import { parentOf } from '../model/paths';
import { checkExpression } from './arithmetic';
import { expandBraces } from './braces';
import type { Context } from './context';
import { fieldsOf, type Piece, patternOf, textOf } from './fields';
import { type Expansion, expandParameter } from './parameters';
import type { State, Variable } from './state';
import { ANY_TEXT, NOTHING, type Stream, TOKEN, UNKNOWN } from './text';
import { assign, lookUp } from './variables';

/** Unquoted text, or a part that is expanded as a whole. */
type Item = string | WordPart | { type: 'Escaped'; value: string };

const NEEDS_EXPANSION = /[\\~*?[{]/;

export class Expander {
  /** What has gone into the words so far. */
  readonly flows: Stream[] = [];

  /** `state` moves on as expansions set variables. */
  constructor(
    public state: State,
    readonly context: Context,
  ) {}

  set(name: string, variable: Variable): void {
    this.state = assign(this.state, name, variable, this.context);
  }

  /** A word as arguments: with braces, splitting and wildcards. */
  fields(word: Word): string[] {
    if (!word.parts && !NEEDS_EXPANSION.test(word.text)) return [word.value];
    const items = itemsOf(word);
    if (!items.some((item) => typeof item === 'string' && item.includes('{')))
      return fieldsOf(this.pieces(items), this.state, this.context);
    const choices = expandBraces(items.flatMap((item): Item[] => (typeof item === 'string' ? item.split('') : [item])));
    return choices.flatMap((choice) => fieldsOf(this.pieces(choice), this.state, this.context));
  }

  /** A word as one text, as in a test or a here-string. */
  text(word: Word): string {
    return textOf(this.pieces(itemsOf(word)), this.state, this.context);
  }

  /** A word as the value of an assignment. */
  value(word: Word): Variable {
    const start = this.flows.length;
    const pieces = this.pieces(itemsOf(word), true).filter(({ text, breaks }) => text !== '' || breaks);
    const flows = this.flows.slice(start);
    const [only] = pieces;
    if (pieces.length === 1 && only?.someLines) return { values: [only.text], someLines: true, flows };
    return { values: [textOf(pieces, this.state, this.context)], flows };
  }

  pattern(word: Word): string {
    const pieces = this.pieces(itemsOf(word));
    return pieces.some(({ someLines, pattern }) => someLines || pattern) ? UNKNOWN : patternOf(pieces);
  }

  /** Parts as if they stood in double quotes. */
  quoted(parts: readonly WordPart[]): string {
    const pieces = parts.flatMap((part) => this.part(part, true));
    return textOf(pieces, this.state, this.context);
  }

  hereDocument({ body, delimiter, operator }: HereDoc): string {
    const plain = (): string => body.text.replace(/\\([$`\\\n])/g, (_, char) => (char === '\n' ? '' : char));
    const text = delimiter?.quoted ? body.text : body.parts ? this.quoted(body.parts) : plain();
    return operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
  }

  substitute(script: ParsedScript | undefined, stdin = this.context.stdin): Stream {
    if (!script) return NOTHING;
    const printed = this.context.interpreter.capture(script, this.state, { ...this.context, stdin });
    this.flows.push(printed);
    return printed;
  }

  private pieces(items: Item[], isAssignment = false): Piece[] {
    const pieces: Piece[] = [];
    let run = '';
    const flush = (endsWord: boolean): void => {
      if (run !== '') pieces.push(...this.bare(run, pieces.length === 0, endsWord, isAssignment));
      run = '';
    };
    for (const item of items) {
      if (typeof item === 'string') run += item;
      else {
        flush(false);
        for (const piece of this.part(item, false)) pieces.push(piece);
      }
    }
    flush(true);
    return pieces;
  }

  /** A tilde expands at the start of a word, and after the `=` or a `:` of what looks like an assignment. */
  private bare(text: string, startsWord: boolean, endsWord: boolean, isAssignment: boolean): Piece[] {
    const likeAssignment = isAssignment || (startsWord && /^[A-Za-z_]\w*=/.test(text));
    if (!text.includes('~')) return [{ text, kind: 'bare' }];
    const chunks = likeAssignment ? text.split(/(?<=^\w+=|:)/) : [text];
    return chunks.flatMap((chunk, index): Piece[] => {
      const [tilde, user = ''] = /^~([\w.+-]*)(?=[/:]|$)/.exec(chunk) ?? [];
      const isCutByQuote = tilde === chunk && !endsWord;
      if (tilde === undefined || isCutByQuote || (index === 0 && !startsWord)) return [{ text: chunk, kind: 'bare' }];
      return [
        { text: this.homeOf(user), kind: 'quoted' },
        { text: chunk.slice(tilde.length), kind: 'bare' },
      ];
    });
  }

  private homeOf(user: string): string {
    const name = { '': 'HOME', '+': 'PWD', '-': 'OLDPWD' }[user];
    if (typeof name === 'string') return lookUp(name, this.state, this.context).values[0] ?? this.context.system.home;
    const { home } = this.context.system;
    return home.endsWith(`/${user}`) && parentOf(home) !== '/' ? home : UNKNOWN;
  }

  private part(part: Exclude<Item, string>, inQuotes: boolean): Piece[] {
    switch (part.type) {
      case 'DoubleQuoted':
      case 'LocaleString':
        return this.doubleQuoted(part.parts);
      case 'SimpleExpansion':
        return this.parameter(expandParameter({ parameter: part.text.slice(1) }, this), inQuotes);
      case 'ParameterExpansion':
        return this.parameter(expandParameter(part, this), inQuotes);
      case 'CommandExpansion':
        return [this.commandOutput(part, inQuotes)];
      case 'ArithmeticExpansion':
        checkExpression(part.expression, this);
        return [{ text: TOKEN, kind: 'quoted' }];
      case 'ProcessSubstitution': {
        const printed = this.substitute(part.script, part.operator === '>' ? ANY_TEXT : undefined);
        return [{ text: this.context.system.pipe(printed), kind: 'quoted' }];
      }
      case 'ExtendedGlob':
        this.quoted(part.parts ?? []);
        return [{ text: part.text, kind: 'bare', pattern: part.pattern.startsWith('.') ? '.*' : '*' }];
      case 'BraceExpansion':
      case 'Glob': {
        const inner = part.parts && this.quoted(part.parts);
        return [{ text: inner === undefined ? part.text : part.text[0] + inner + part.text.slice(-1), kind: 'quoted' }];
      }
      case 'AnsiCQuoted':
        return [{ text: part.value.split('\0', 1)[0] as string, kind: 'quoted' }];
      default:
        return [{ text: part.value, kind: 'quoted' }];
    }
  }

  private doubleQuoted(parts: readonly WordPart[]): Piece[] {
    const pieces = parts.flatMap((part) => this.part(part, true));
    const isEmptyList = pieces.length === 0 && parts.some((part) => part.text.includes('@'));
    return pieces.length > 0 || isEmptyList ? pieces : [{ text: '', kind: 'quoted' }];
  }

  private parameter({ values, separate, someLines, instead }: Expansion, inQuotes: boolean): Piece[] {
    if (instead && inQuotes)
      return instead.parts ? this.doubleQuoted(instead.parts) : [{ text: instead.value, kind: 'quoted' }];
    if (instead) {
      return this.pieces(itemsOf(instead)).map((piece) =>
        piece.kind === 'bare' ? { ...piece, kind: 'loose' } : piece,
      );
    }
    if (values.length > LIMITS.words) throw new TooLarge(`an array has more than ${LIMITS.words} elements`);
    // zsh does not split a variable's value, or look for wildcards in it.
    const kind = inQuotes || this.context.zsh ? 'quoted' : 'loose';
    const words = separate || values.length === 0 ? values : [values.join(' ')];
    return words.flatMap((text, index) =>
      text === '' && !inQuotes ? [] : [{ text, kind, someLines, breaks: index > 0 }],
    );
  }

  private commandOutput(part: WordPart & { type: 'CommandExpansion' }, inQuotes: boolean): Piece {
    const { text, someLines } = this.substitute(part.script);
    // `${ …; }` runs in this very shell, where it may have changed anything.
    if (part.text.startsWith('${')) this.state = { ...this.state, cwd: UNKNOWN };
    let end = text.length;
    while (text[end - 1] === '\n') end--;
    return { text: text.slice(0, end).replaceAll('\0', ''), kind: inQuotes ? 'quoted' : 'loose', someLines };
  }
}

/** Loops and branches expand the same word many times. */
const itemsByWord = new WeakMap<Word, Item[]>();

function itemsOf(word: Word): Item[] {
  let items = itemsByWord.get(word);
  if (!items) {
    items = word.parts ? word.parts.flatMap(itemsOfPart) : unquoted(word.text);
    itemsByWord.set(word, items);
  }
  return items;
}

function itemsOfPart(part: WordPart): Item[] {
  if (part.type === 'Literal') return unquoted(part.text);
  if (part.type !== 'Glob' && part.type !== 'BraceExpansion') return [part];
  if (!part.parts) return unquoted(part.text);
  return [part.text.charAt(0), ...part.parts.flatMap(itemsOfPart), part.text.slice(-1)];
}

function unquoted(text: string): Item[] {
  return text.split(/\\(.)/s).flatMap((piece, at): Item[] => {
    if (at % 2 === 0) return piece === '' ? [] : [piece];
    return piece === '\n' ? [] : [{ type: 'Escaped', value: piece }];
  });
}
