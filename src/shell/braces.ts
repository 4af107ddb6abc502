/** Brace expansion, which comes first and sees only unquoted text. */
import { LIMITS, TooLarge } from '../model/limits';

/** One character of unquoted text, or something that braces pass over. */
type Item<T> = string | T;

export function expandBraces<T extends object>(items: Item<T>[], depth = 0): Item<T>[][] {
  if (depth > LIMITS.nesting) throw new TooLarge(`it has more than ${LIMITS.nesting} brace expansions in a word`);
  const group = firstGroup(items);
  if (!group) return [items];
  const before = items.slice(0, group.start);
  const endings = expandBraces(items.slice(group.end + 1), depth + 1);
  const words: Item<T>[][] = [];
  for (const choice of group.choices) {
    for (const middle of expandBraces(choice, depth + 1)) {
      refuseIfMany(words.length + endings.length, items.length);
      for (const ending of endings) words.push([...before, ...middle, ...ending]);
    }
  }
  return words;
}

function refuseIfMany(count: number, length = 1): void {
  if (count > LIMITS.words || count * length > LIMITS.textLength) {
    throw new TooLarge(`braces expand to more than ${LIMITS.words} words or 1 MB`);
  }
}

interface Group<T> {
  start: number;
  end: number;
  choices: Item<T>[][];
}

/** The leftmost pair of braces that holds a comma or a range. */
function firstGroup<T>(items: Item<T>[]): Group<T> | undefined {
  const open: number[][] = [];
  let first: number[] | undefined;
  items.forEach((item, at) => {
    if (item === '{') open.push([at]);
    else if (item === ',') open.at(-1)?.push(at);
    else if (item === '}' && open.length > 0) {
      const cuts = [...(open.pop() as number[]), at];
      const start = cuts[0] as number;
      const expands = cuts.length > 2 || rangeIn(items, start, at) !== undefined;
      if (expands && start < (first?.[0] ?? at)) first = cuts;
    }
  });
  if (!first) return undefined;
  const cuts = first;
  const [start, end] = [cuts[0] as number, cuts.at(-1) as number];
  const range = cuts.length === 2 ? rangeIn(items, start, end) : undefined;
  const choices = range
    ? sequence(range).map((word) => [...word])
    : cuts.slice(1).map((cut, index) => items.slice((cuts[index] as number) + 1, cut));
  return { start, end, choices };
}

const LONGEST_RANGE = 64;

function rangeIn(items: unknown[], start: number, end: number): RegExpExecArray | undefined {
  if (end - start > LONGEST_RANGE) return undefined;
  const text = items.slice(start + 1, end).join('');
  return /^(?:(-?\d+)\.\.(-?\d+)|([A-Za-z])\.\.([A-Za-z]))(?:\.\.(-?\d+))?$/.exec(text) ?? undefined;
}

function sequence([, from = '', to = '', firstLetter, lastLetter = '', by]: RegExpExecArray): string[] {
  const first = firstLetter ? firstLetter.charCodeAt(0) : Number(from);
  const last = firstLetter ? lastLetter.charCodeAt(0) : Number(to);
  const step = (Math.abs(Number(by ?? 1)) || 1) * (last < first ? -1 : 1);
  const count = Math.floor((last - first) / step) + 1;
  refuseIfMany(count);
  const width = [from, to].some((end) => /^-?0\d/.test(end)) ? Math.max(from.length, to.length) : 0;
  return Array.from({ length: count }, (_, index) => first + index * step).map((value) =>
    firstLetter ? String.fromCharCode(value) : String(value).padStart(width, '0'),
  );
}
