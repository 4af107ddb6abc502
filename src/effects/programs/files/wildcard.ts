/** Name patterns, as find, fd and rsync take them. */
import { matcherFor } from '../../../shell/pattern';
import { isKnown } from '../../../shell/text';

const LONGEST_PATTERN = 1000;

/** Matches as find does: a `*` crosses slashes and matches a leading dot. Undefined if the pattern is not understood. */
export function wildcardMatcher(pattern: string, ignoreCase = false): ((name: string) => boolean) | undefined {
  if (!isKnown(pattern) || pattern.length > LONGEST_PATTERN || /\[[:=.]/.test(pattern)) return undefined;
  const matches = matcherFor(ignoreCase ? pattern.toLowerCase() : pattern);
  return ignoreCase ? (name) => matches(name.toLowerCase()) : matches;
}
