/** One session's history, as the gate writes it. A history that cannot be written is reported, and stops no action. */
import { type Result, SessionLog } from '../history/session-log';
import type { Report } from '../history/stored';
import type { Effect } from '../model/effect';
import type { Session } from './sessions';

/** Stands for the id of an action that could not be recorded. */
export const UNRECORDED = 'unrecorded';

export class Recording {
  private readonly log: SessionLog;

  constructor(
    { id, agent, scope }: Session,
    private readonly onError: (error: unknown) => void,
  ) {
    this.log = new SessionLog(scope.stateFolder, { id, agent, roots: scope.roots });
  }

  add(report: Report): string {
    try {
      return this.log.record(report);
    } catch (error) {
      this.onError(error);
      return UNRECORDED;
    }
  }

  /** Returns why the action could not be undone, if saving its files failed. */
  snapshot(action: string, effects: Effect[]): Promise<string | undefined> {
    return this.log.snapshot(action, effects);
  }

  async finish(which: { action: string } | { call: string }, result: Result): Promise<void> {
    try {
      const action = 'action' in which ? which.action : this.log.actionOfCall(which.call);
      if (action && action !== UNRECORDED) await this.log.finish(action, result);
    } catch (error) {
      this.onError(error);
    }
  }
}
