/** Looks through the workspace, for a bounded time, for changes that nobody predicted. */

import type { Dirent } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { entriesIn, statsOf } from '../host/look';
import type { Change } from '../model/event';
import { childOf } from '../model/paths';

const NOT_SWEPT =
  /^(?:\.git|node_modules|\.?venv|__pycache__|dist|build|out|target|coverage|\.(?:next|nuxt|turbo|gradle|tox|\w*cache))$/;
const MOST_SURPRISES = 500;
const MANY_ENTRIES = 1000;
/** In milliseconds, as are the other times here. */
const LISTING_TIME = 8;
const LONGEST_TURN = 5;

/** What was in each folder. */
export type Listing = Map<string, Dirent[]>;

/** Listings that ran out of time because of the workspace's size, and not because the machine was busy. */
const tooLarge = new WeakSet<Listing>();

export async function listWorkspace(roots: string[]): Promise<Listing> {
  const listing: Listing = new Map();
  const isWhole = await walk(roots, LISTING_TIME, (folder, entries) => void listing.set(folder, entries));
  const seen = [...listing.values()].reduce((count, entries) => count + entries.length, 0);
  if (!isWhole && seen > MANY_ENTRIES) tooLarge.add(listing);
  return listing;
}

/** A deletion shows only in a folder that `before` covers. A longer action earns a longer look. */
export async function sweep(
  roots: string[],
  since: number,
  before: Listing | undefined,
  isExplained: (path: string) => boolean,
): Promise<{ surprises: Change[]; complete: boolean }> {
  const surprises: Change[] = [];
  let allListed = true;
  const note = (path: string, kind: Change['kind']): void => {
    if (!isExplained(path)) surprises.push({ path, kind, surprise: true });
  };
  // The next action waits for this, and a short look could not cover a workspace of that size anyway.
  const shortest = before && tooLarge.has(before) ? LONGEST_TURN : 20;
  const time = Math.min(Math.max((Date.now() - since) / 5, shortest), 1000);
  const finished = await walk(roots, time, function* (folder, entries) {
    const listed = before?.get(folder);
    const gone = new Set(listed?.map(({ name }) => name));
    if (!listed && (statsOf(folder)?.birthtimeMs ?? 0) < since) allListed = false;
    for (const entry of entries) {
      const wasListed = gone.delete(entry.name);
      const path = childOf(folder, entry.name);
      const stats = entry.isDirectory() ? undefined : statsOf(path);
      if (stats && stats.ctimeMs >= since) {
        note(path, (listed ? wasListed : stats.birthtimeMs < since) ? 'modified' : 'created');
      }
      yield;
    }
    for (const name of gone) if (!NOT_SWEPT.test(name)) note(childOf(folder, name), 'deleted');
  });
  const complete = finished && allListed && surprises.length <= MOST_SURPRISES;
  return { surprises: surprises.slice(0, MOST_SURPRISES), complete };
}

/**
 * Shallow folders first. Its calls are synchronous, which is several times quicker, so it gives way to other work every
 * few milliseconds; `visit` yields wherever it may. False if time ran out.
 */
async function walk(
  roots: string[],
  time: number,
  visit: (folder: string, entries: Dirent[]) => Iterable<undefined> | undefined,
): Promise<boolean> {
  function* steps(): Generator<undefined> {
    const folders = [...roots];
    for (const folder of folders) {
      const entries = entriesIn(folder);
      if (!entries) continue;
      yield* visit(folder, entries) ?? [];
      for (const entry of entries) {
        if (entry.isDirectory() && !NOT_SWEPT.test(entry.name)) folders.push(childOf(folder, entry.name));
      }
      yield;
    }
  }
  let turnStarted = performance.now();
  let turns = Math.ceil(time / LONGEST_TURN);
  for (const _ of steps()) {
    if (performance.now() - turnStarted < LONGEST_TURN) continue;
    if (--turns === 0) return false;
    await setImmediate();
    turnStarted = performance.now();
  }
  return true;
}
