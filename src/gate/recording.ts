/** One session's history, as the gate writes it. A history that cannot be written is reported, and stops no action. */

import { unwritable } from '../history/errors';
import { Layout, newEventId } from '../history/layout';
import type { Result } from '../history/session-log';
import type { Report } from '../history/stored';
import { mayChangeMore, targetsOf } from '../history/targets';
import { causeOf } from '../host/errors';
import { keyOf } from '../host/state-file';
import type { Effect } from '../model/effect';
import type { ActionName, Book } from './clerk';
import type { JobRunner } from './jobs';
import type { Session } from './sessions';

/** None of its promises rejects. */
export class Recording {
  private readonly book: Book;

  constructor(
    { id, agent, scope }: Session,
    staysOpen: boolean,
    private readonly run: JobRunner,
    private readonly onError: (error: unknown) => void,
  ) {
    this.book = { stateFolder: scope.stateFolder, session: { id, agent, roots: scope.roots }, staysOpen };
  }

  /** Events keep their order, whether or not this is awaited. */
  add(report: Report, id?: string): Promise<void> {
    return this.run('record', { book: this.book, report, id }).catch((error) => this.report(error));
  }

  /** Gives the action's id without waiting for the write. */
  begin(report: Extract<Report, { type: 'action' }>): string {
    const id = newEventId(keyOf(this.book.session.id));
    void this.add(report, id);
    return id;
  }

  /** Gives the reason why the action could not be undone, if saving its files failed. */
  async snapshot(action: string, effects: Effect[]): Promise<string | undefined> {
    if (!effects.some(mayChangeMore) && targetsOf(effects).length === 0) return undefined;
    return this.run('snapshot', { book: this.book, action, effects }).catch(
      (error) => `No copy of its files could be saved, because ${causeOf(error)}. This could not be undone.`,
    );
  }

  /** What undo could not bring back, if anything. */
  async cannotUndo(effects: Effect[]): Promise<string | undefined> {
    const warnings = await this.run('undoWarnings', effects).catch(() => ['Undo may not be able to take this back.']);
    return warnings.join(' ') || undefined;
  }

  /** With no `result`, the action's end was not seen. */
  async finish(which: ActionName, result?: Result): Promise<void> {
    await this.run('finish', { book: this.book, which, result }).catch((error) => this.report(error));
  }

  private report(error: unknown): void {
    this.onError(unwritable(new Layout(this.book.stateFolder).folder, error));
  }
}
