/**
 * Some agents take no approval from the hook that releases a call, and ask another hook just before their own prompt.
 * That one is told no call's id, so a release leaves a permit for what the call does, to be used once.
 */
import { resolve } from 'node:path';
import type { Session, Sessions } from '../gate/sessions';
import { keyOf } from '../host/state-file';
import type { Action } from '../model/action';

const MOST_KEPT = 200;

/** A call that is not vouched for loses what an identical earlier one left unused. */
export function setPermits(sessions: Sessions, { id, permits = [] }: Session, actions: Action[], given: boolean): void {
  const keys = actions.flatMap(keysOf);
  if (!given && !permits.some((key) => keys.includes(key))) return;
  sessions.update(id, ({ permits: now = [] }) => ({
    permits: [...now.filter((key) => !keys.includes(key)), ...(given ? keys : [])].slice(-MOST_KEPT),
  }));
}

export function usePermits(sessions: Sessions, session: Session, actions: Action[]): boolean {
  const keys = actions.flatMap(keysOf);
  if (keys.length === 0 || !keys.every((key) => session.permits?.includes(key))) return false;
  setPermits(sessions, session, actions, false);
  return true;
}

function keysOf(action: Action): string[] {
  return subjectsOf(action).map((subject) => keyOf(JSON.stringify([action.kind, ...subject])));
}

function subjectsOf(action: Action): unknown[][] {
  switch (action.kind) {
    case 'command':
      return [[action.command]];
    case 'file':
      return action.files.map(({ op, path }) => [op === 'read', resolve(action.cwd, path)]);
    case 'fetch':
      return action.urls.map((url) => [url]);
    case 'load':
      return [[action.what, action.name]];
    case 'tool':
      // The two events join the server's name to the tool's in different ways.
      return [[`${action.server}${action.tool}`.replace(/[^a-z\d]/gi, ''), action.input]];
  }
}
