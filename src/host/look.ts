/** Looks at the disk where a failure means no more than that nothing is there. */
import { type Dirent, lstatSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { attempt } from './errors';

/** A last link is not followed. */
export function statsOf(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}

export function statsBehindLinks(path: string): Stats | undefined {
  return attempt(() => statSync(path, { throwIfNoEntry: false }));
}

export function entriesIn(folder: string): Dirent[] | undefined {
  return attempt(() => readdirSync(folder, { withFileTypes: true }));
}

export function namesIn(folder: string, only?: 'folders'): string[] {
  return (entriesIn(folder) ?? []).flatMap((entry) => (!only || entry.isDirectory() ? [entry.name] : [])).sort();
}

/** Only a regular file is opened: a pipe or a device could block for ever. */
export function bytesOf(file: string, limit: number): Buffer | undefined {
  const stats = statsBehindLinks(file);
  return stats?.isFile() && stats.size <= limit ? attempt(() => readFileSync(file)) : undefined;
}
