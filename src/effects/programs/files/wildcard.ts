/** Matches names against `*`, `?` and `[…]` as find does: a `*` crosses slashes and matches a leading dot. */
import { isKnown } from '../../../shell/text';
import { escapeRegex } from './regex-syntax';

const PART = /\\.|\[[!^]?\]?[^\]]{0,100}\]|./gsu;

/** Undefined if the pattern is not understood. Matching takes no longer than the name times the pattern. */
export function wildcardMatcher(pattern: string, ignoreCase = false): ((name: string) => boolean) | undefined {
  if (!isKnown(pattern) || pattern.length > 1000) return undefined;
  const runs = [''];
  for (const part of pattern.match(PART) ?? []) {
    const source = part === '*' ? '' : sourceOf(part);
    if (source === undefined) return undefined;
    if (part === '*') runs.push('');
    else runs[runs.length - 1] += source;
  }
  const last = runs.length - 1;
  const flags = ignoreCase ? 'gis' : 'gs';
  const steps = runs.map((run, at) => new RegExp(`${at === 0 ? '^' : ''}${run}${at === last ? '$' : ''}`, flags));
  // Taking the earliest place for each run never rules out a match.
  return (name) => {
    let from = 0;
    return steps.every((step) => {
      step.lastIndex = from;
      const isFound = step.test(name);
      from = step.lastIndex;
      return isFound;
    });
  };
}

function sourceOf(part: string): string | undefined {
  if (part === '?') return '(?:[\\ud800-\\udbff]?.)';
  if (part.length < 3 || !part.startsWith('[')) return escapeRegex(part.replace(/^\\(?=.)/s, ''));
  const [, negation, members = ''] = /^\[([!^]?)(.*)\]$/s.exec(part) ?? [];
  const isOrdered = [...members.matchAll(/(.)-(.)/gs)].every(([, from = '', to = '']) => from <= to);
  return members !== '' && isOrdered && !/[[\]\\]/.test(members) ? `[${negation && '^'}${members}]` : undefined;
}
