/** What the gate writes history through. It keeps no state that matters, so any process can carry on another's action. */
import type { Effect } from '../model/effect';
import type { EventBody, EventOf } from '../model/event';
import { Authorship } from './authorship';
import { Blobs } from './blobs';
import { newestFirst } from './chain';
import { compareWithDisk } from './changes';
import { causeOf } from './errors';
import { hasEvents, writeEvent } from './journal';
import { keyOf, Layout, type SessionFiles } from './layout';
import { takeSnapshot } from './snapshot';
import { type Report, toStored } from './stored';

/** How far back an action is looked for when its result arrives. */
const RECENT_EVENTS = 2000;

export interface SessionIdentity {
  id: string;
  agent: string;
  roots: string[];
}

export interface Result {
  exitCode?: number;
  failed?: boolean;
}

export class SessionLog {
  private readonly layout: Layout;
  private readonly files: SessionFiles;
  private readonly blobs: Blobs;
  private readonly authorship: Authorship;

  constructor(
    stateFolder: string,
    private readonly session: SessionIdentity,
  ) {
    this.layout = new Layout(stateFolder);
    this.files = this.layout.session(keyOf(session.id));
    this.blobs = new Blobs(this.files.blobs);
    this.authorship = new Authorship(this.files.made);
  }

  /** Returns the event's id once it is written, or throws a HistoryError. */
  record(report: Report): string {
    return this.write(toStored(report));
  }

  /** Call it just before release. If it returns a problem, the action must not go ahead unasked. */
  async snapshot(action: string, effects: Effect[]): Promise<string | undefined> {
    try {
      const { targets, problem } = await takeSnapshot(effects, this.blobs, this.authorship);
      if (targets.length > 0) this.write({ type: 'snapshot', of: action, targets });
      return problem;
    } catch (error) {
      return `${causeOf(error)} This could not be undone.`;
    }
  }

  /** Records how a released action ended and what it changed. With no `result`, its end was not seen. */
  async finish(action: string, result?: Result): Promise<void> {
    const ended = Date.now();
    const events = this.eventsOf(action);
    if (events.result) return;
    const { changes, made } = await compareWithDisk(events.snapshot?.targets ?? [], this.blobs);
    const milliseconds = result && events.decision ? ended - Date.parse(events.decision.time) : undefined;
    this.write({ type: 'result', of: action, ...result, milliseconds, changes });
    this.authorship.add(made);
  }

  /** The latest action that was recorded with this id of the agent's own. */
  actionOfCall(call: string): string | undefined {
    let seen = 0;
    for (const event of newestFirst(this.files.log)) {
      if (event.type === 'action' && event.call === call) return event.id;
      if (++seen > RECENT_EVENTS) break;
    }
    return undefined;
  }

  private eventsOf(action: string): { [Type in 'action' | 'decision' | 'snapshot' | 'result']?: EventOf<Type> } {
    const events = {};
    let seen = 0;
    for (const event of newestFirst(this.files.log)) {
      const belongs = event.id === action || ('of' in event && event.of === action);
      if (belongs && !(event.type in events)) Object.assign(events, { [event.type]: event });
      if (event.id === action || ++seen > RECENT_EVENTS) break;
    }
    return events;
  }

  private write(body: EventBody): string {
    const { id, agent, roots } = this.session;
    if (!hasEvents(this.files)) writeEvent(this.layout, id, { type: 'session', agent, roots });
    return writeEvent(this.layout, id, body);
  }
}

/** For `Facts.madeByAgent`. It needs only the disk, so it works in a worker or a hook's own process. */
export function madeByAgentIn(stateFolder: string, session: string): (path: string) => boolean {
  const authorship = new Authorship(new Layout(stateFolder).session(keyOf(session)).made);
  return (path) => authorship.madeByAgent(path);
}
