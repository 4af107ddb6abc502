import type { State } from './state';
import { asLines, derived, joined, linesOf } from './streams';
import { NOTHING, type Stream, UNKNOWN } from './text';

/** What was printed, given each state in which the printing may have ended. */
export function outputOf(states: State[]): Stream {
  const choices = states.map(({ printed = [] }) => {
    const streams = printed.filter((stream) => stream !== NOTHING);
    return streams.length > 1 ? joined(streams) : (streams[0] ?? NOTHING);
  });
  const distinct = [...new Set(choices)];
  if (distinct.length <= 1) return distinct[0] ?? NOTHING;
  const allLines = (): string => {
    const texts = distinct.map(({ text }) => text);
    return texts.includes(UNKNOWN) ? UNKNOWN : asLines([...new Set(texts.flatMap(linesOf))]);
  };
  return derived(distinct, allLines, true);
}
