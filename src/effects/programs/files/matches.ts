/** Walks the disk for a program that searches it by name, so that what acts on the matches sees the real ones. */
import type { Entry } from '../../../model/facts';
import { childOf, nameOf } from '../../../model/paths';
import { FRESH, isWild, SOME_PATH } from '../../../shell/text';
import type { Call } from '../../call';
import { BULKY_FOLDERS, entryOf, typeOf } from './disk';

const MOST_MATCHES = 1000;

/** A path as the program would print it. One that ends in `SOME_PATH` stands for all that is below a folder. */
export interface Candidate {
  path: string;
  /** Undefined where it cannot be told. */
  type?: Entry['type'];
}

export interface Selection {
  minDepth: number;
  maxDepth: number;
  /** Which links it follows: none, those that it starts from, or all. */
  follows: 'none' | 'start' | 'all';
  /** `matches` may err towards true, and `prunes` towards false. */
  test(candidate: Candidate): { matches: boolean; prunes?: boolean };
}

/** At least the paths that the search would find, each folder before what is in it. */
export function findMatches(call: Call, start: string, selection: Selection): Candidate[] {
  if (isWild(start) || call.resolve(start) === undefined) return [{ path: start }];
  const type = selection.follows === 'none' ? entryOf(call, start)?.type : typeOf(call, start);
  const found: Candidate[] = [];
  const own = selection.minDepth === 0 && type ? selection.test({ path: start, type }) : undefined;
  if (own?.matches) found.push({ path: start, type });
  if (type === 'folder' && !own?.prunes) descend(call, start, 0, selection, found);
  // Elsewhere, the search is judged by what it would do if it found something.
  const isElsewhere = type !== 'link' && !call.inWorkspace(call.resolve(start) as string);
  return found.length === 0 && isElsewhere ? [placeholderIn(start)] : condensed(found, start);
}

/** A match that holds nothing, for judging a command that has none today. */
export function placeholderIn(start: string): Candidate {
  return { path: childOf(start, FRESH) };
}

function descend(call: Call, folder: string, depth: number, selection: Selection, found: Candidate[]): void {
  const anything = { path: childOf(folder, SOME_PATH) };
  if (depth >= selection.maxDepth || !selection.test(anything).matches) return;
  const skip = depth === 0 ? BULKY_FOLDERS : [];
  const levels = selection.maxDepth === Infinity ? undefined : selection.maxDepth - depth;
  const { entries, complete } = call.facts.walk(call.resolve(folder) as string, { depth: levels, skip });
  if (!complete) {
    found.push(anything);
    return;
  }
  const pruned = new Set<string>();
  for (const entry of entries) {
    if (pruned.size > 0 && pruned.has(entry.path.slice(0, Math.max(entry.path.lastIndexOf('/'), 0)))) {
      pruned.add(entry.path);
      continue;
    }
    const level = depth + levelsIn(entry.path);
    const path = childOf(folder, entry.path);
    const isFollowed = entry.type === 'link' && selection.follows === 'all';
    const candidate = { path, type: (isFollowed && typeOf(call, path)) || entry.type };
    const result = level >= selection.minDepth ? selection.test(candidate) : undefined;
    if (result?.matches) found.push(candidate);
    if (result?.prunes) pruned.add(entry.path);
    else if (candidate.type !== 'folder') continue;
    else if (isFollowed) found.push({ path: childOf(path, SOME_PATH) });
    else if (skip.includes(nameOf(path))) descend(call, path, level, selection, found);
  }
}

function levelsIn(path: string): number {
  let levels = 1;
  for (let at = path.indexOf('/'); at >= 0; at = path.indexOf('/', at + 1)) levels++;
  return levels;
}

/** Where there are very many, the folders with the most matches stand for theirs. */
function condensed(found: Candidate[], start: string): Candidate[] {
  if (found.length <= MOST_MATCHES) return found;
  const groups = new Map<string, Candidate[]>([['', []]]);
  for (const candidate of found) {
    const folder = candidate.path.slice(0, candidate.path.indexOf('/', childOf(start, '').length) + 1);
    if (!groups.get(folder)?.push(candidate)) groups.set(folder, [candidate]);
  }
  let excess = found.length - MOST_MATCHES;
  for (const [folder, members] of [...groups].sort(([, a], [, b]) => b.length - a.length)) {
    if (excess <= 0 || folder === '') continue;
    groups.set(folder, [{ path: folder + SOME_PATH }]);
    excess -= members.length - 1;
  }
  const self = found.filter(({ path }) => path === start);
  return excess > 0 ? [...self, { path: childOf(start, SOME_PATH) }] : [...groups.values()].flat();
}
