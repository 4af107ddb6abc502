/** Where a repository keeps its state, found from its files alone. */
import { lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { childOf, nameOf, parentOf } from '../../model/paths';

export interface Layout {
  root: string;
  /** Holds HEAD and the index. */
  gitFolder: string;
  /** Holds what all the working trees share: objects, refs and config. */
  commonFolder: string;
}

const POINTER_SIZE = 8192;

/** Undefined unless the folder is the root of a working tree. */
export function layoutAt(root: string): Layout | undefined {
  const marker = childOf(root, '.git');
  if (!statsOf(marker)) return undefined;
  const pointer = /^gitdir: (.+)/.exec(readPointer(marker) ?? '')?.[1];
  const gitFolder = realPath(root, pointer ?? '.git');
  if (!gitFolder || !statsOf(childOf(gitFolder, 'HEAD'))) return undefined;
  const commonFolder = realPath(gitFolder, readPointer(childOf(gitFolder, 'commondir')) ?? '.');
  return commonFolder && statsOf(childOf(commonFolder, 'objects')) ? { root, gitFolder, commonFolder } : undefined;
}

/** Worktrees widen the workspace, so one counts only if it and the repository each point to the other. */
export function worktreesOf({ root, gitFolder, commonFolder }: Layout): string[] {
  const records = childOf(commonFolder, 'worktrees');
  const linked = namesIn(records).flatMap((name) => {
    const record = childOf(records, name);
    const pointer = readPointer(childOf(record, 'gitdir'));
    const marker = pointer && realPath(record, pointer);
    return marker && layoutAt(parentOf(marker))?.gitFolder === record ? [parentOf(marker)] : [];
  });
  if (gitFolder === commonFolder) return [root, ...linked];
  if (!linked.includes(root)) return [root];
  return nameOf(commonFolder) === '.git' ? [parentOf(commonFolder), ...linked] : linked;
}

/** The text of a file such as HEAD. Anything but a small regular file is left unopened: a pipe would block. */
export function readPointer(file: string): string | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= POINTER_SIZE ? readFileSync(file, 'utf8').trim() : undefined;
  } catch {
    return undefined;
  }
}

/** A last link is not followed. */
export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function namesIn(folder: string, only?: 'folders'): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.flatMap((entry) => (!only || entry.isDirectory() ? [entry.name] : [])).sort();
  } catch {
    return [];
  }
}

function realPath(folder: string, path: string): string | undefined {
  try {
    const real = realpathSync.native(resolve(folder, path));
    return process.platform === 'win32' ? real.replaceAll('\\', '/') : real;
  } catch {
    return undefined;
  }
}
