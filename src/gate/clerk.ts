/** The gate's work on history. It hashes and walks files, so a window gives it a thread of its own. */
import { type Result, type SessionIdentity, SessionLog } from '../history/session-log';
import { undoWarnings } from '../history/snapshot';
import type { Report } from '../history/stored';
import type { Effect } from '../model/effect';

export interface Book {
  stateFolder: string;
  session: SessionIdentity;
  staysOpen: boolean;
}

/** By Scopegate's id, or by the agent's own. */
export type ActionName = { action: string } | { call: string };

export const HISTORY_JOBS = {
  record: (job: { book: Book; report: Report; id?: string }): void => void logOf(job.book).record(job.report, job.id),

  snapshot: (job: { book: Book; action: string; effects: Effect[] }): Promise<string | undefined> =>
    logOf(job.book).snapshot(job.action, job.effects, job.book.staysOpen),

  async finish({ book, which, result }: { book: Book; which: ActionName; result?: Result }): Promise<void> {
    const log = logOf(book);
    const action = 'action' in which ? which.action : log.actionOfCall(which.call);
    if (action) await log.finish(action, result);
  },

  undoWarnings: (effects: Effect[]): Promise<string[]> => undoWarnings(effects),
};

function logOf({ stateFolder, session }: Book): SessionLog {
  return new SessionLog(stateFolder, session);
}
