import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';

/** Every name below a folder, with its mode and its bytes or its target. */
export function treeOf(folder: string, prefix = ''): Record<string, string> {
  const tree: Record<string, string> = {};
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    const stats = lstatSync(path);
    const digest = stats.isFile() ? createHash('sha256').update(readFileSync(path)).digest('hex') : '';
    tree[prefix + name] = `${stats.mode.toString(8)} ${stats.isSymbolicLink() ? readlinkSync(path) : digest}`;
    if (stats.isDirectory()) Object.assign(tree, treeOf(path, `${prefix}${name}/`));
  }
  return tree;
}
