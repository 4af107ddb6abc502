/** Compares a snapshot with the disk, to learn what an action really changed. */
import type { Change, FileState, SavedFile, SnapshotTarget } from '../model/event';
import { below, childOf, isWithin } from '../model/paths';
import { type Blobs, sameState, statsOf } from './blobs';
import { collect, type Found, fullBudget, inBatches, plainStats } from './targets';

export interface Comparison {
  changes: Change[];
  /** What now holds the agent's work and nobody else's. */
  made: Found[];
}

/** What was changed after the time `sureUntil` may not be the action's doing. */
export async function compareWithDisk(targets: SnapshotTarget[], blobs: Blobs, sureUntil: number): Promise<Comparison> {
  const before = new Map(targets.flatMap(({ files }) => files.map((file) => [file.path, file] as const)));
  const changes: Change[] = [];
  const made: Found[] = [];
  const paths = new Set(before.keys());
  const budget = fullBudget();
  for (const { path, recursive = false, skipped, files } of targets) {
    if (skipped) {
      if (!(await statsOf(path).catch(() => true))) changes.push({ path, kind: 'deleted' });
      continue;
    }
    const found = await collect({ path, recursive, removed: files.length === 0 }, budget).catch(() => undefined);
    for (const entry of found ?? []) paths.add(entry.path);
    if (!found && files.length === 0) changes.push({ path, kind: 'created' });
  }
  const moves = targets.filter((target) => target.movedFrom);
  const unsaved = targets.filter((target) => target.skipped);
  await inBatches([...paths], async (path) => {
    const was = before.get(path);
    if (!was && unsaved.some((target) => isWithin(path, target.path))) return;
    const kind = was ? 'modified' : 'created';
    try {
      const stats = await plainStats(path);
      const after = stats && (await blobs.save(path, stats));
      const unsure = (stats && stats.ctimeMs > sureUntil) || undefined;
      if (stats && !unsure && isAgentsWork(path, before, moves)) made.push({ path, stats });
      if (!sameState(was?.state, after)) changes.push({ ...changeOf(path, was?.state, after), unsure });
    } catch {
      changes.push({ path, kind, before: was?.state });
    }
  });
  return { changes: changes.sort(byPath), made };
}

export function byPath(a: Change, b: Change): number {
  return a.path < b.path ? -1 : 1;
}

export function changeOf(path: string, before: FileState | undefined, after: FileState | undefined): Change {
  if (!after) return { path, kind: 'deleted', before };
  return { path, kind: before ? 'modified' : 'created', before, after };
}

/** Moving someone's file does not make it the agent's, however many steps the move takes. */
function isAgentsWork(path: string, before: Map<string, SavedFile>, moves: SnapshotTarget[]): boolean {
  if (before.has(path) && !before.get(path)?.own) return false;
  return moves.every(({ path: to, movedFrom = '' }) => {
    if (!isWithin(path, to)) return true;
    const source = path === to ? movedFrom : childOf(movedFrom, below(path, to));
    const rest = moves.filter((move) => move.path !== to);
    return before.has(source) && isAgentsWork(source, before, rest);
  });
}
