/** Deletes whole sessions, snapshots included. Each deletion leaves a marker in the ledger. */
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { unlessMissing } from '../host/errors';
import { keyOf } from '../host/state-file';
import type { LedgerEntry } from '../model/event';
import type { Retention } from '../model/timeline';
import { writeLedger } from './journal';
import type { Layout, SessionFiles } from './layout';
import { startOf, storedSessions } from './sessions';

const HOUR = 3_600_000;

type Why = Extract<LedgerEntry, { type: 'deleted' }>['why'];

export function deleteSession(layout: Layout, session: string, why: Why): void {
  const { head, log, folder, blobs } = layout.session(keyOf(session));
  // Snapshots go first: on a full disk that makes room for the marker.
  rmSync(blobs, { recursive: true, force: true });
  writeLedger(layout, session, { type: 'deleted', why });
  for (const path of [head, log, folder]) rmSync(path, { recursive: true, force: true });
}

/** The oldest go first. A session that was active in the last hour stays, whatever its size. A limit of 0 is none. */
export async function prune(layout: Layout, { days, megabytes }: Retention, now = Date.now()): Promise<void> {
  let bytes = 0;
  for (const files of storedSessions(layout)) {
    const age = now - files.modified;
    bytes += files.size + sizeOfSnapshots(files);
    const tooOld = days > 0 && age > days * 24 * HOUR;
    const tooMuch = megabytes > 0 && bytes > megabytes * 2 ** 20;
    const session = age > HOUR && (tooOld || tooMuch) ? startOf(files)?.session : undefined;
    if (session !== undefined && keyOf(session) === files.key) deleteSession(layout, session, tooOld ? 'age' : 'size');
    await setImmediate();
  }
}

function sizeOfSnapshots({ blobs }: SessionFiles): number {
  const names = unlessMissing(() => readdirSync(blobs)) ?? [];
  return names.reduce((sum, name) => sum + (statSync(join(blobs, name), { throwIfNoEntry: false })?.size ?? 0), 0);
}
