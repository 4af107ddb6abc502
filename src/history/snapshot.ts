/** Saves what an action is predicted to change, and says beforehand what undo could not bring back. */

import { causeOf, ignoreMissing } from '../host/errors';
import type { Effect } from '../model/effect';
import type { SavedFile, SnapshotTarget } from '../model/event';
import type { Authorship } from './authorship';
import type { Blobs } from './blobs';
import { collect, type Found, fullBudget, inBatches, missingParents, TOO_LARGE, targetsOf } from './targets';

const MAY_CHANGE_OTHERS = 'Undo covers only the files that are known beforehand, and this may change others.';

export interface Snapshot {
  targets: SnapshotTarget[];
  /** Something that should have been saved was not. */
  problem?: string;
}

export async function takeSnapshot(effects: Effect[], blobs: Blobs, authorship: Authorship): Promise<Snapshot> {
  const save = async ({ path, stats }: Found): Promise<SavedFile[]> => {
    const state = await blobs.save(path, stats).catch(ignoreMissing);
    return state ? [{ path, state, own: authorship.isOwn(path, stats) || undefined }] : [];
  };
  const budget = fullBudget();
  const targets: SnapshotTarget[] = [];
  const newFolders = new Set<string>();
  let problem: string | undefined;
  authorship.refresh();
  for (const target of targetsOf(effects)) {
    const saved: SnapshotTarget = { path: target.path, files: [], movedFrom: target.movedFrom };
    if (target.recursive) saved.recursive = true;
    targets.push(saved);
    try {
      const found = await collect(target, budget);
      if (found) saved.files = (await inBatches(found, save)).flat();
      else saved.skipped = TOO_LARGE;
      if (found?.length === 0) for (const folder of await missingParents(target.path)) newFolders.add(folder);
    } catch (error) {
      saved.skipped = causeOf(error);
    }
    // A large deletion that the rules let pass is of what is committed or can be rebuilt.
    if (saved.skipped && (saved.skipped !== TOO_LARGE || target.overwritten)) {
      problem ??= `No copy of ${target.path} could be saved, because ${saved.skipped}. This could not be undone.`;
    }
  }
  for (const { path } of targets) newFolders.delete(path);
  return { targets: [...targets, ...[...newFolders].map((path) => ({ path, files: [] }))], problem };
}

/** One sentence for each thing that undo could not take back. Empty if it could take back everything. */
export async function undoWarnings(effects: Effect[]): Promise<string[]> {
  const warnings = new Set(effects.flatMap((effect) => beyondUndo(effect) ?? []));
  const budget = fullBudget();
  for (const target of targetsOf(effects)) {
    const obstacle = await collect(target, budget).then((found) => (found ? undefined : TOO_LARGE), causeOf);
    if (obstacle) warnings.add(`Undo cannot restore ${target.path}, because ${obstacle}.`);
  }
  return [...warnings];
}

export function beyondUndo(effect: Effect): string | undefined {
  switch (effect.kind) {
    case 'discard':
      return effect.of === 'files' ? undefined : 'Undo cannot restore commits, branches or stashes.';
    case 'remote':
    case 'irreversible':
      return `Undo cannot take this back: ${effect.what}`;
    case 'machine':
      return 'Undo cannot take back changes to this machine.';
    case 'connect':
      return effect.use === 'fetch' ? undefined : `Undo cannot take back what is sent to ${effect.host}.`;
    case 'depend':
    case 'tool':
      return MAY_CHANGE_OTHERS;
    case 'unknown':
      return effect.origin.inProjectCode ? undefined : MAY_CHANGE_OTHERS;
    default:
      return undefined;
  }
}
