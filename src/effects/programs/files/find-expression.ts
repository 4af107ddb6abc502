/** Parses find's expression, and evaluates it in three values: a test that cannot be decided is `undefined`. */
import { LIMITS, TooLarge } from '../../../model/limits';
import { nameOf } from '../../../model/paths';
import { isKnown, SOME_PATH } from '../../../shell/text';
import type { Call } from '../../call';
import { splitNames } from '../spellings';
import { namesIn, textOf } from './disk';
import type { Candidate } from './matches';
import { matcherFor, supersetOf } from './regex';
import type { Dialect } from './regex-syntax';
import { wildcardMatcher } from './wildcard';

type Truth = boolean | undefined;
type Test = (candidate: Candidate) => Truth;

export interface FindAction {
  name: string;
  args: string[];
  /** `-exec … {} +` */
  isBatch?: boolean;
}

export type Expression =
  | { test: Test }
  | { action: FindAction }
  | { not: Expression }
  | { operator: 'and' | 'or' | 'list'; parts: Expression[] };

/** How many words follow each primary that decides nothing here. */
const UNDECIDED = arities(
  '-readable -writable -executable -nouser -nogroup -acl -xattr -sparse',
  `-amin -anewer -atime -cmin -cnewer -ctime -mmin -mnewer -mtime -Bmin -Bnewer -Btime -newer -used -size -perm -user
    -uid -group -gid -links -inum -samefile -fstype -lname -ilname -xtype -context -flags -xattrname`,
);
const SETTINGS = arities(
  '-depth -d -follow -xdev -mount -noleaf -daystart -warn -nowarn -ignore_readdir_race -noignore_readdir_race',
  '-maxdepth -mindepth -regextype -files0-from',
);
const ACTIONS = arities('-print -print0 -ls -delete -prune -quit', '-printf -fprint -fprint0 -fls', '-fprintf');
const TYPES: Record<string, string> = { file: 'f', folder: 'd', link: 'l' };

function arities(...groups: string[]): Map<string, number> {
  return new Map(groups.flatMap((names, count) => splitNames(names).map((name) => [name, count] as const)));
}

export class FindParser {
  readonly actions: FindAction[] = [];
  readonly settings = new Map<string, string>();
  /** Words that are no primary. */
  readonly unlisted: string[] = [];
  private at = 0;
  private depth = 0;

  constructor(
    private readonly call: Call,
    private readonly words: string[],
    private dialect: Dialect | undefined,
  ) {}

  parse(): Expression {
    const parts = [this.list()];
    while (this.eat(')')) parts.push(this.list());
    return { operator: 'list', parts };
  }

  private eat(...spellings: string[]): boolean {
    const found = spellings.includes(this.words[this.at] as string);
    if (found) this.at++;
    return found;
  }

  private list(): Expression {
    const parts = [this.alternatives()];
    while (this.eat(',')) parts.push(this.alternatives());
    return { operator: 'list', parts };
  }

  private alternatives(): Expression {
    const parts = [this.conjunction()];
    while (this.eat('-o', '-or')) parts.push(this.conjunction());
    return { operator: 'or', parts };
  }

  private conjunction(): Expression {
    const parts: Expression[] = [];
    while (this.at < this.words.length && !/^(-o|-or|,|\))$/.test(this.words[this.at] as string)) {
      if (!this.eat('-a', '-and')) parts.push(this.factor());
    }
    return { operator: 'and', parts };
  }

  private factor(): Expression {
    if (++this.depth > LIMITS.nesting) throw new TooLarge('The expression of find is nested too deeply.');
    let factor: Expression;
    if (this.eat('!', '-not')) factor = { not: this.factor() };
    else if (this.eat('(')) {
      factor = this.list();
      this.eat(')');
    } else factor = this.primary(this.words[this.at++] ?? '-true');
    this.depth--;
    return factor;
  }

  private take(count: number): string[] {
    this.at += count;
    return this.words.slice(this.at - count, this.at);
  }

  private primary(name: string): Expression {
    if (/^-(exec|ok)(dir)?$/.test(name)) return this.action(this.command(name));
    const actionArity = ACTIONS.get(name);
    if (actionArity !== undefined) return this.action({ name, args: this.take(actionArity) });
    // BSD's `-depth 2` is a test.
    const isDepthTest = name === '-depth' && /^[-+]?\d+$/.test(this.words[this.at] ?? '');
    const undecidedArity = isDepthTest || /^-newer\w\w$/.test(name) ? 1 : UNDECIDED.get(name);
    if (undecidedArity !== undefined) {
      this.take(undecidedArity);
      return { test: () => undefined };
    }
    const settingArity = SETTINGS.get(name);
    if (settingArity === undefined) return { test: this.test(name) };
    const [value = ''] = this.take(settingArity);
    this.settings.set(name, value);
    if (name === '-regextype') this.dialect = /^(posix-)?(extended|egrep)$/.test(value) ? 'extended' : undefined;
    return { test: () => true };
  }

  private action(action: FindAction): Expression {
    this.actions.push(action);
    return { action };
  }

  private command(name: string): FindAction {
    const args: string[] = [];
    while (this.at < this.words.length && !this.eat(';')) {
      if (args.at(-1)?.includes('{}') && this.eat('+')) return { name, args, isBatch: true };
      args.push(this.words[this.at++] as string);
    }
    return { name, args };
  }

  private test(name: string): Test {
    if (name === '-true' || name === '-false') return () => name === '-true';
    if (name === '-empty') return (candidate) => this.isEmpty(candidate);
    if (!/^-(i?(name|path|wholename|regex)|type)$/.test(name)) {
      this.unlisted.push(name);
      return () => undefined;
    }
    const [value = ''] = this.take(1);
    const ignoreCase = name.startsWith('-i');
    if (name === '-type') return typeTest(value);
    if (name.endsWith('regex')) return regexTest(value, this.dialect, ignoreCase);
    const matches = wildcardMatcher(value, ignoreCase);
    if (!matches) return () => undefined;
    if (/^-i?name$/.test(name)) return ({ path }) => (isKnown(path) ? matches(nameOf(path) || '/') : undefined);
    return ({ path }) => {
      if (isKnown(path)) return matches(path);
      // All that is below a folder matches a pattern that ends in `*` and matches the folder.
      return (path.endsWith(SOME_PATH) && /(?<!\\)\*$/.test(value) && matches(path.slice(0, -1))) || undefined;
    };
  }

  private isEmpty({ path, type }: Candidate): Truth {
    if (type === 'folder') return namesIn(this.call, path)?.length === 0;
    if (type !== 'file') return type && false;
    // Only a file that has content can be binary or too large to read.
    return textOf(this.call, path) === '';
  }
}

function typeTest(letters: string): Test {
  return ({ type }) => {
    const letter = type && TYPES[type];
    if (!type || !isKnown(letters)) return undefined;
    return letter ? letters.includes(letter) : /[bcps]/.test(letters) && undefined;
  };
}

function regexTest(pattern: string, dialect: Dialect | undefined, ignoreCase: boolean): Test {
  const translation = dialect && supersetOf([pattern], dialect, { ignoreCase, whole: 'line' });
  const matches = translation && matcherFor(translation);
  return ({ path }) => (matches && isKnown(path) && !matches(path) ? false : undefined);
}

/** `reach` hears of each action that may be reached, and whether that is sure. */
export function evaluate(
  expression: Expression,
  candidate: Candidate,
  reach: (action: FindAction, isSure: boolean) => void,
  isSure = true,
): Truth {
  if ('test' in expression) return expression.test(candidate);
  if ('action' in expression) {
    reach(expression.action, isSure);
    return /^-(exec|ok|delete)/.test(expression.action.name) ? undefined : true;
  }
  if ('not' in expression) {
    const truth = evaluate(expression.not, candidate, reach, isSure);
    return truth === undefined ? undefined : !truth;
  }
  const decisive = expression.operator === 'or';
  let truth: Truth = !decisive;
  for (const part of expression.parts) {
    if (expression.operator === 'list') truth = evaluate(part, candidate, reach, isSure);
    else {
      const next = evaluate(part, candidate, reach, isSure && truth !== undefined);
      if (next === decisive) return decisive;
      if (next === undefined) truth = undefined;
    }
  }
  return truth;
}
