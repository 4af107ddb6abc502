/** Splits an awk program into tokens. */
import { TOKEN } from '../../../shell/text';

export interface AwkToken {
  kind: 'string' | 'regex' | 'name' | 'number' | 'symbol';
  /** For a string, what is between the quotes. */
  text: string;
}

const SKIPPED = /(?:[ \t\r]|\\\r?\n)+|#[^\n]*/y;
const NUMBER = new RegExp(`(?:[\\d${TOKEN}]+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?`, 'y');
const NAME = /[A-Za-z_]\w*/y;
const SYMBOL = /\|\||&&|\|&|>>|\+\+|--|[-+*/%^<>=!]=|[-+*/%^<>=!~?:;,$@|(){}[\]\n]/y;
/** After one of these a slash opens a regular expression, though after other names it divides. */
const KEYWORDS = new Set(['print', 'printf', 'return', 'case', 'do', 'else', 'in', 'exit']);
const CONDITIONS = new Set(['if', 'while', 'for']);

/** Undefined if it is not awk, or if awks would disagree on where a token ends. */
export function awkTokens(program: string): AwkToken[] | undefined {
  const tokens: AwkToken[] = [];
  /** For each open parenthesis, whether it holds a condition, after which a statement starts. */
  const parentheses: boolean[] = [];
  let endsValue = false;
  for (let at = 0; at < program.length; ) {
    const match = (pattern: RegExp): string | undefined => {
      pattern.lastIndex = at;
      return pattern.exec(program)?.[0];
    };
    const skipped = match(SKIPPED);
    if (skipped) {
      at += skipped.length;
      continue;
    }
    const char = program[at];
    const previous = tokens.at(-1);
    if (char === '/' && previous?.kind !== 'string' && /^(length|getline|\+\+|--)$/.test(previous?.text ?? '')) {
      if (/["#]/.test(program.slice(at, at + 2000).split('\n', 1)[0] as string)) return undefined;
    }
    if (char === '"' || (char === '/' && !endsValue)) {
      const end = closingOf(program, at);
      if (end === undefined) return undefined;
      tokens.push({ kind: char === '"' ? 'string' : 'regex', text: program.slice(at + 1, end) });
      [at, endsValue] = [end + 1, true];
      continue;
    }
    const [name, number] = [match(NAME), match(NUMBER)];
    const text = name ?? number ?? match(SYMBOL);
    if (text === undefined) return undefined;
    tokens.push({ kind: name ? 'name' : number ? 'number' : 'symbol', text });
    at += text.length;
    if (text === '(') parentheses.push(previous?.kind === 'name' && CONDITIONS.has(previous.text));
    if (text === ')') endsValue = !parentheses.pop();
    else endsValue = name ? !KEYWORDS.has(name) : number !== undefined || /^(\]|\+\+|--)$/.test(text);
  }
  return tokens;
}

/** The end of the string or regular expression that opens at `start`. */
function closingOf(program: string, start: number): number | undefined {
  const quote = program[start];
  let bracket: number | undefined;
  for (let at = start + 1; at < program.length && program[at] !== '\n'; at++) {
    const char = program[at];
    if (char === '\\') at++;
    else if (bracket === undefined) {
      if (char === quote) return at;
      if (char === '[' && quote === '/') bracket = at + (program[at + 1] === '^' ? 2 : 1);
    } else if (char === '[') at += (/^\[:\w+:\]/.exec(program.slice(at, at + 12))?.[0].length ?? 1) - 1;
    else if (char === ']' && at > bracket) bracket = undefined;
  }
  return undefined;
}
