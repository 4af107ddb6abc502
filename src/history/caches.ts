/** Files that are derived from the logs. Losing one, or failing to write one, costs only time. */
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { threadId } from 'node:worker_threads';
import { OWNER_FILE } from '../host/state-file';

/** Raise it when the shape or meaning of any cache changes. */
const CACHE_VERSION = 2;

export function readCache<T>(file: string): T | undefined {
  try {
    const { version, content } = JSON.parse(readFileSync(file, 'utf8'));
    return version === CACHE_VERSION ? content : undefined;
  } catch {
    return undefined;
  }
}

export function writeCache(file: string, content: unknown): void {
  const draft = `${file}.${process.pid}-${threadId}`;
  try {
    writeFileSync(draft, JSON.stringify({ version: CACHE_VERSION, content }), { mode: OWNER_FILE });
    renameSync(draft, file);
  } catch {
    rmSync(draft, { force: true });
  }
}
