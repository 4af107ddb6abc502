/** What would be unsaved by now. Changes are only noted, and git is not asked until something could be lost. */
import type { Facts, Unsaved } from '../../model/facts';
import { isWithin } from '../../model/paths';

export type WorkChange =
  /** The items in these states are no longer unsaved: they are committed, stashed or deleted. */
  | { is: 'cleared'; path: string; states?: Unsaved['state'][] }
  | { is: 'staged'; path: string; untracked: boolean }
  | { is: 'written'; path: string; isNew: boolean }
  | { is: 'added'; path: string; item: Unsaved };

/** If such a change may not have happened, it must be taken that it did not. */
export function isReassuring({ is }: WorkChange): boolean {
  return is === 'cleared' || is === 'staged';
}

export function unsavedAfter(
  path: string,
  stored: Unsaved[],
  changes: Iterable<WorkChange>,
  facts: Pick<Facts, 'isIgnored'>,
): Unsaved[] {
  let items = stored;
  for (const change of changes) {
    if (isWithin(change.path, path) || isWithin(path, change.path)) items = apply(change, items, path, facts);
  }
  return items;
}

function apply(change: WorkChange, items: Unsaved[], asked: string, facts: Pick<Facts, 'isIgnored'>): Unsaved[] {
  const isAffected = (item: Unsaved): boolean => isWithin(item.path, change.path) && !item.unchecked;
  switch (change.is) {
    case 'cleared':
      return items.filter((item) => !isAffected(item) || !(change.states?.includes(item.state) ?? true));
    case 'staged': {
      const isTaken = ({ state, folder }: Unsaved): boolean =>
        state === 'modified' || (change.untracked && state === 'untracked' && !folder);
      return items.map((item) => (isAffected(item) && isTaken(item) ? { ...item, state: 'staged' } : item));
    }
    case 'added':
      return [...items, isWithin(change.path, asked) ? change.item : { path: asked, state: change.item.state }];
    case 'written': {
      const { path, isNew } = change;
      if (!isWithin(path, asked) || items.some((item) => item.path === path && item.state !== 'staged')) return items;
      const isLoose =
        isNew || items.some((item) => item.folder && item.state !== 'modified' && isWithin(path, item.path));
      const state = isLoose ? (facts.isIgnored(path) ? 'ignored' : 'untracked') : 'modified';
      return [...items.filter((item) => item.path !== path), { path, state }];
    }
  }
}
