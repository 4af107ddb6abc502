/** One session's history, as the gate writes it. A history that cannot be written is reported, and stops no action. */
import type { Result } from '../history/session-log';
import type { Report } from '../history/stored';
import { causeOf } from '../host/errors';
import type { Effect } from '../model/effect';
import type { ActionName, Book } from './clerk';
import type { JobRunner } from './jobs';
import type { Session } from './sessions';

/** Stands for the id of an action that could not be recorded. */
const UNRECORDED = 'unrecorded';

/** None of its promises rejects. */
export class Recording {
  private readonly book: Book;

  constructor(
    { id, agent, scope }: Session,
    private readonly run: JobRunner,
    private readonly onError: (error: unknown) => void,
  ) {
    this.book = { stateFolder: scope.stateFolder, session: { id, agent, roots: scope.roots } };
  }

  /** Gives the event's id. Events keep their order, whether or not this is awaited. */
  add(report: Report): Promise<string> {
    return this.run('record', { book: this.book, report }).catch((error) => {
      this.onError(error);
      return UNRECORDED;
    });
  }

  /** Gives the reason why the action could not be undone, if saving its files failed. */
  snapshot(action: string, effects: Effect[]): Promise<string | undefined> {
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
    if ('action' in which && which.action === UNRECORDED) return;
    await this.run('finish', { book: this.book, which, result }).catch(this.onError);
  }
}
