/** The functions of make that work on text alone. */

import { posix } from 'node:path';
import { words } from '../../../../model/words';

/** What `%` stands for if the word matches the pattern. */
export function stemOf(pattern: string, word: string): string | undefined {
  const at = pattern.indexOf('%');
  if (at < 0) return pattern === word ? '' : undefined;
  const [before, after] = [pattern.slice(0, at), pattern.slice(at + 1)];
  const fits = word.length >= pattern.length - 1 && word.startsWith(before) && word.endsWith(after);
  return fits ? word.slice(at, word.length - after.length) : undefined;
}

function each(text: string, change: (word: string) => string): string {
  return words(words(text).map(change).join(' ')).join(' ');
}

export function substitute(pattern: string, replacement: string, text: string): string {
  return each(text, (word) => {
    const stem = stemOf(pattern.trim(), word);
    return stem === undefined ? word : replacement.trim().replace('%', () => stem);
  });
}

function filter(patterns: string, text: string, keeps: boolean): string {
  return each(text, (word) =>
    words(patterns).some((pattern) => stemOf(pattern, word) !== undefined) === keeps ? word : '',
  );
}

/** Each takes as many arguments as it names. Further commas belong to the last. */
export const TEXT_FUNCTIONS: Record<string, (first: string, second: string, third: string) => string> = {
  subst: (from, to, text) => text.split(from).join(to),
  patsubst: substitute,
  strip: (text) => words(text).join(' '),
  findstring: (part, text) => (text.includes(part) ? part : ''),
  filter: (patterns, text) => filter(patterns, text, true),
  'filter-out': (patterns, text) => filter(patterns, text, false),
  sort: (text) => [...new Set(words(text))].sort().join(' '),
  word: (index, text) => words(text)[Number(index) - 1] ?? '',
  wordlist: (from, to, text) =>
    words(text)
      .slice(Number(from) - 1, Number(to))
      .join(' '),
  words: (text) => String(words(text).length),
  firstword: (text) => words(text)[0] ?? '',
  lastword: (text) => words(text).at(-1) ?? '',
  dir: (text) => each(text, (word) => word.slice(0, word.lastIndexOf('/') + 1) || './'),
  notdir: (text) => each(text, (word) => word.slice(word.lastIndexOf('/') + 1)),
  suffix: (text) => each(text, (word) => posix.extname(word)),
  basename: (text) => each(text, (word) => word.slice(0, word.length - posix.extname(word).length)),
  addprefix: (prefix, text) => each(text, (word) => prefix.trim() + word),
  addsuffix: (suffix, text) => each(text, (word) => word + suffix.trim()),
  info: (_text) => '',
  warning: (_text) => '',
  error: (_text) => '',
};

/** Where the first of `marks` stands outside any parentheses or braces, or -1. */
export function indexOutside(text: string, marks: string, from = 0): number {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    const character = text.charAt(at);
    if (depth === 0 && marks.includes(character)) return at;
    if (character === '(' || character === '{') depth++;
    else if (depth > 0 && (character === ')' || character === '}')) depth--;
  }
  return -1;
}

export function splitArguments(text: string, most = Number.POSITIVE_INFINITY): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let at = indexOutside(text, ','); at >= 0 && parts.length < most - 1; at = indexOutside(text, ',', start)) {
    parts.push(text.slice(start, at));
    start = at + 1;
  }
  return [...parts, text.slice(start)];
}
