/** Which paths an action is predicted to change, and what is at them now. */

import type { Stats } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { ignoreMissing } from '../host/errors';
import type { Effect } from '../model/effect';
import { grouped } from '../model/narration';
import { childOf, isWithin, parentOf, upFrom } from '../model/paths';
import { statsOf } from './blobs';

/** For one action. */
export const MOST_FILES = 5000;
export const MOST_BYTES = 256 * 1024 * 1024;
export const TOO_LARGE = `it is past the limit of ${grouped(MOST_FILES)} files or ${MOST_BYTES / 2 ** 20} MB`;

/** A formatter or a `chmod -R` is not followed into these, unless they are its target. */
const NOT_WRITTEN = new Set(['.git', 'node_modules', '.venv']);

/** Most of an agent's commands. Whatever these change is among their effects, so the workspace is not searched after them. */
const FULLY_PREDICTED =
  /^(cd|pwd|echo|printf|true|test|which|ls|tree|stat|cat|head|tail|wc|nl|cut|tr|sort|uniq|diff|grep|rg|find|sed|jq|tee|touch|mkdir|rm|git (status|log|diff|show))( |$)/;

export interface Target {
  path: string;
  recursive: boolean;
  /** All that is below it goes. */
  removed: boolean;
  /** Its content would be replaced, which the rules let pass only because of the snapshot. */
  overwritten: boolean;
  movedFrom?: string;
}

export interface Found {
  path: string;
  stats: Stats;
}

export interface Budget {
  files: number;
  bytes: number;
}

export function fullBudget(): Budget {
  return { files: MOST_FILES, bytes: MOST_BYTES };
}

/** What it changes cannot all be told beforehand. */
export function mayChangeMore(effect: Effect): boolean {
  if (effect.kind === 'run') return !FULLY_PREDICTED.test(effect.argv.slice(0, 2).join(' '));
  return effect.kind === 'tool' || effect.kind === 'unknown';
}

/** Single files come first, so that a large folder cannot use up their share of the limit. */
export function targetsOf(effects: Effect[]): Target[] {
  const targets = new Map<string, Target>();
  const add = (path: string, more: Partial<Target>): void => {
    if (isWithin(path, '/dev') || isWithin(path, '/proc')) return;
    const known = targets.get(path);
    targets.set(path, {
      path,
      recursive: Boolean(known?.recursive || more.recursive),
      removed: Boolean(known?.removed || more.removed),
      overwritten: Boolean(known?.overwritten || more.overwritten),
      movedFrom: more.movedFrom ?? known?.movedFrom,
    });
  };
  for (const effect of effects) {
    if (effect.kind === 'write') {
      const overwritten = !effect.isNew && !effect.recursive && (effect.how === 'replace' || effect.how === 'edit');
      add(effect.path, { recursive: effect.recursive || effect.isNew, overwritten });
    } else if (effect.kind === 'delete') {
      add(effect.path, { recursive: true, removed: true });
      if (effect.movedTo) add(effect.movedTo, { recursive: true, movedFrom: effect.path });
    } else if (effect.kind === 'discard' && effect.of === 'files') {
      for (const { path } of effect.unsaved) add(path, { recursive: true, removed: true });
    }
  }
  return [...targets.values()].sort((a, b) => Number(a.recursive) - Number(b.recursive));
}

/** The folders above a path that are not there yet. */
export async function missingParents(path: string): Promise<string[]> {
  const missing: string[] = [];
  for (const folder of upFrom(parentOf(path))) {
    if (await statsOf(folder)) break;
    missing.push(folder);
  }
  return missing;
}

export async function linkAbove(path: string): Promise<string | undefined> {
  const folders = [...upFrom(parentOf(path))];
  const stats = await Promise.all(folders.map(statsOf));
  return folders.findLast((_, index) => stats[index]?.isSymbolicLink());
}

/** Stored paths have no links in them. If a folder above has become one, what it leads to is another file. */
export async function plainStats(path: string): Promise<Stats | undefined> {
  const stats = await statsOf(path);
  return stats && !(await linkAbove(path)) ? stats : undefined;
}

/** What is at a target, parents first. Undefined, with nothing spent, if that is more than the budget. */
export async function collect(
  { path, recursive, removed }: Pick<Target, 'path' | 'recursive' | 'removed'>,
  budget: Budget,
): Promise<Found[] | undefined> {
  const found: Found[] = [];
  let bytes = 0;
  for (let level = [path]; level.length > 0; ) {
    const next: string[] = [];
    for (const entry of await inBatches(level, async (path) => ({ path, stats: await statsOf(path) }))) {
      // Node reads a name that is not UTF-8 with this character in it, and then cannot find the file.
      if (!entry.stats && entry.path !== path && entry.path.includes('\uFFFD'))
        throw new Error('a name in it is not valid UTF-8');
      if (!entry.stats) continue;
      found.push({ path: entry.path, stats: entry.stats });
      if (entry.stats.isFile()) bytes += entry.stats.size;
      if (recursive && entry.stats.isDirectory()) {
        for (const name of (await readdir(entry.path).catch(ignoreMissing)) ?? []) {
          if (removed || !NOT_WRITTEN.has(name)) next.push(childOf(entry.path, name));
        }
      }
      if (found.length + next.length > budget.files || bytes > budget.bytes) return undefined;
    }
    level = next;
  }
  budget.files -= found.length;
  budget.bytes -= bytes;
  return found;
}

/** Several at once for speed, but not so many that open files or memory run out. */
export async function inBatches<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += 16) {
    results.push(...(await Promise.all(items.slice(start, start + 16).map(work))));
  }
  return results;
}
