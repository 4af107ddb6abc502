/** History stores paths with links resolved, while the editor names a workspace as it was opened. */
import { realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { below, childOf, isWithin } from '../../model/paths';

export function storedPath(path: string): string {
  try {
    return realpathSync.native(path).replaceAll(sep, '/');
  } catch {
    return path.replaceAll(sep, '/');
  }
}

export function shownPath(roots: string[]): <Item extends { path: string }>(item: Item) => Item {
  const pairs = roots.map((shown) => ({ shown, stored: storedPath(shown) }));
  return (item) => {
    const root = pairs.find(({ stored }) => isWithin(item.path, stored));
    return root ? { ...item, path: childOf(root.shown, below(item.path, root.stored)) } : item;
  };
}
