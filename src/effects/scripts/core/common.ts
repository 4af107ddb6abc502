/** Library entries that mean the same in several languages. */
import { negate } from './collections';
import { gives, ignores, LOOKS, type Model, PURE, type Table } from './library';
import { ifKnown, textMethod } from './texts';
import { BOOLEAN, NUMBER } from './value';

export const COMMON_OPERATORS: Table = {
  '(pure)': PURE,
  '(look)': LOOKS,
  '(number)': gives(NUMBER),
  '(compare)': ignores(BOOLEAN),
  '(not)': negate,
};

/** A method with no arguments that makes one text of another. */
export function changesText(change: (content: string) => string): Model {
  return textMethod(0, ifKnown(change));
}

export const lowerCase = changesText((content) => content.toLowerCase());
export const upperCase = changesText((content) => content.toUpperCase());

const LONGEST_REPLACED = 10_000_000;

export const replaceEach = textMethod(
  2,
  ifKnown((content, old = '', fresh = '') =>
    old && content.length * fresh.length < LONGEST_REPLACED ? content.split(old).join(fresh) : undefined,
  ),
);
