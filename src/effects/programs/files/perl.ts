/** Perl one-liners that only match, substitute and print. Anything else in Perl is unknown code. */

import { derived } from '../../../shell/streams';
import { isWild, SOME_PATH, type Stream, TOKEN } from '../../../shell/text';
import type { Call } from '../../call';
import type { Programs } from '../program';
import { reportWild } from '../reports';
import { readInput } from '../roles';
import { splitNames } from '../spellings';
import { reportUnreadable } from './code';
import { editInPlace } from './sed';

const HARMLESS_WORDS = new Set(
  splitNames(`print printf say if unless else elsif while until for foreach next last exit and or not xor eq ne lt gt le ge
    cmp x my chomp chop length lc uc lcfirst ucfirst substr index rindex sprintf join split reverse sort keys values scalar
    defined undef int abs hex oct ord chr push pop shift unshift exists map grep eof time sleep BEGIN END STDERR STDOUT`),
);
const HARMLESS_MODULES = /^-[Mm](strict|warnings|utf8|open=[:\w,()-]+)$/;
const CLOSERS: Record<string, string> = { '{': '}', '(': ')', '[': ']', '<': '>' };
/** In a string or a pattern: a block, a subscript or a variable through which code runs or the environment shows. */
const INTERPOLATED_CODE =
  /\(\?\??\{|\(\*\{|[$@]\s*\{(?!\w+\})|[$@][$#]*(\{\w+\}|[\w:']+|[-+])(->)?(\[(?!-?\d+\])|\{(?!\w+\}))|[\]}](->)?[[{]\D|[$@]\{?(\w*::)*ENV/;

/** Tells whether code stays within a small subset of Perl that touches nothing but its input and output. */
class PerlScanner {
  private at = 0;
  /** A slash here divides, and a `<` compares. */
  private afterValue = false;

  constructor(private readonly code: string) {}

  isHarmless(): boolean {
    for (this.take(/\s*/y); this.at < this.code.length; this.take(/\s*/y)) {
      if (!this.token()) return false;
    }
    return true;
  }

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const text = pattern.exec(this.code)?.[0] ?? '';
    this.at += text.length;
    return text;
  }

  private token(): boolean {
    const { afterValue } = this;
    this.afterValue = true;
    const variable =
      this.take(/[$@](?:[A-Za-z_]\w*|\d+)(?![\w:'])|\$[.&/,\\]/y) || (!afterValue && this.take(/%[a-z]\w*(?![\w:'])/y));
    if (variable) return !/^.(ENV|ARGV|INC|SIG)/.test(variable);
    if (this.take(new RegExp(`[\\d${TOKEN}]+|<(STDIN)?>|[)\\]]|\\+\\+|--`, 'y'))) return true;
    const word = this.take(/[A-Za-z_]\w*/y);
    if (/^(s|tr|y|m|qr|q|qq)$/.test(word)) return this.quoted(word);
    const char = this.code[this.at];
    if (!word && (char === '"' || char === "'")) return this.quoted(char === '"' ? 'qq' : 'q');
    if (!word && char === '/' && !afterValue) return this.quoted('m');
    this.afterValue = false;
    if (word) {
      // After a function that needs no argument, Perl may take a slash either way.
      const isAmbiguous =
        /^\s*[/<%]/.test(this.code.slice(this.at, this.at + 80)) &&
        !/^(if|unless|while|until|and|or|not|split|print|grep|say)$/.test(word);
      return HARMLESS_WORDS.has(word) && !isAmbiguous && !/^[:']/.test(char ?? '');
    }
    if (char === '}' && /^\}\s*[/<%]/.test(this.code.slice(this.at, this.at + 80))) return false;
    if (afterValue && this.take(/<=>|<(?!<)=?|[/%*]/y)) return !/^\s*[/]/.test(this.code.slice(this.at, this.at + 80));
    return this.take(/&&|\|\||[=!]~|-(?![>A-Za-z])|[+=!>.,;?:({[}]/y) !== '';
  }

  private quoted(kind: string): boolean {
    const opening = this.code[this.at++] ?? ' ';
    if (/[\s\w=]/.test(opening)) return false;
    const parts = [this.until(opening)];
    if (/^(s|tr|y)$/.test(kind)) {
      const second = CLOSERS[opening] ? this.take(/\s*[{([<]/y).trim() : opening;
      parts.push(second ? this.until(second) : undefined);
    }
    const flags = /^qq?$/.test(kind) ? '' : this.take(/[a-z]*/y);
    const interpolates = !/^(q|tr|y)$/.test(kind);
    const isPlain = (part: string | undefined): boolean =>
      part !== undefined &&
      !(interpolates && runsCode(part.replace(/\\[^c]/gs, (pair) => (pair[1] === opening ? opening : ' '))));
    return !flags.includes('e') && parts.every(isPlain);
  }

  private until(opening: string): string | undefined {
    const closing = CLOSERS[opening] ?? opening;
    const start = this.at;
    for (let depth = 1; this.at < this.code.length; ) {
      const char = this.code[this.at++];
      if (char === '\\') this.at++;
      else if (char === closing && --depth === 0) return this.code.slice(start, this.at - 1);
      else if (char === opening && opening !== closing) depth++;
    }
    return undefined;
  }
}

function runsCode(text: string): boolean {
  return /[$@]|\(\?\??\{|\(\*\{/.test(text) && (text.length > 5000 || INTERPOLATED_CODE.test(text));
}

export function isHarmlessPerl(code: string): boolean {
  return !isWild(code) && !code.includes(SOME_PATH) && new PerlScanner(code).isHarmless();
}

interface Switches {
  code: string[];
  operands: string[];
  /** The suffix of `-i`. */
  inPlace?: string;
  letters: string;
}

function switchesOf(call: Call): Switches {
  const switches: Switches = { code: [], operands: [], letters: '' };
  const words = [...call.args];
  while (/^-./s.test(words[0] ?? '')) {
    const word = words.shift() as string;
    if (word === '--') break;
    if (HARMLESS_MODULES.test(word)) continue;
    const [, letters = '', last, rest = ''] =
      /^-((?:[anpwWtTcv]|[l0][0-7]*)*)(.?)(.*)$/s.exec(word.slice(0, 100_000)) ?? [];
    switches.letters += letters;
    if (last === 'e' || last === 'E') switches.code.push(rest || (words.shift() ?? ''));
    else if (last === 'i' && !/\s/.test(rest)) switches.inPlace = rest;
    else if (last && !/^(C[\dIOESioDAL]*|F[^\s/'"]+|V)$/.test(last + rest)) {
      call.unknown(`Scopegate does not know the option -${last} of perl.`, [`-${last}${rest}`]);
    }
  }
  if (isWild(words[0]?.charAt(0) ?? '')) reportWild(call);
  return { ...switches, operands: words };
}

function perl(call: Call): Stream | undefined {
  const { code, operands, inPlace, letters } = switchesOf(call);
  const follow = (text: string, here: Call): undefined => {
    if (!isHarmlessPerl(text)) reportUnreadable(here, text);
  };
  const script = code.length > 0 ? undefined : (operands.shift() ?? '-');
  if (script === undefined) follow(code.join('\n'), call);
  else if (script !== '-') call.script(script, follow);
  else if (!letters.includes('v')) follow(call.stdin.text, call);
  if (script !== undefined && !/[anp]/.test(letters) && inPlace === undefined) return undefined;

  // Perl opens `command|` as a command, and `>name` for writing.
  if (operands.some((word) => /^\s*[<>|+]|\|\s*$|^\s|\s$/.test(word)))
    call.unknown('perl may take a file name for a command.');
  if (inPlace === undefined) return derived([call.stdin, ...operands.map((word) => readInput(call, word))]);
  for (const word of operands) editInPlace(call, word, inPlace);
  return undefined;
}

export const PERL: Programs = { perl };
