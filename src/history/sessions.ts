/** Lists sessions, and keeps a running summary of each so that no log is read twice. */
import { statSync } from 'node:fs';
import { keyOf } from '../host/state-file';
import type { Change, EventOf, HistoryEvent } from '../model/event';
import { isFileChange, oneLine } from '../model/narration';
import { isWithin } from '../model/paths';
import type { Query, SessionSummary } from '../model/timeline';
import { sameState } from './blobs';
import { readCache, writeCache } from './caches';
import { parseRecord, recordsIn } from './chain';
import { HistoryError } from './errors';
import { hasEvents } from './journal';
import type { Layout, SessionFiles } from './layout';
import { blocksForward } from './lines';
import type { Subagents } from './records';

/** Fewer new bytes than this are quicker to read again than to cache. */
const WORTH_CACHING = 32 * 1024;

export interface StoredSession extends SessionFiles {
  /** Of the log. */
  modified: number;
  size: number;
}

export interface Digest {
  read: number;
  summary: SessionSummary;
  subagents: Subagents;
  files: Change[];
}

/** The most recently active first. */
export function storedSessions(layout: Layout): StoredSession[] {
  const sessions = layout.keysIn('sessions').flatMap((key) => {
    const files = layout.session(key);
    const stats = statSync(files.log, { throwIfNoEntry: false });
    return stats?.size ? [{ ...files, modified: stats.mtimeMs, size: stats.size }] : [];
  });
  return sessions.sort((a, b) => b.modified - a.modified);
}

export function existingSession(layout: Layout, session: string): SessionFiles {
  const files = layout.session(keyOf(session));
  if (!hasEvents(files)) throw new HistoryError(`History has no session with the id ${session}.`);
  return files;
}

/** If the session's first event is lost, the earliest that is left stands in. */
export function startOf({ log }: SessionFiles): EventOf<'session'> | undefined {
  for (const { bytes } of blocksForward(log, 0, 1024)) {
    for (const line of bytes.toString().split('\n')) {
      const event = parseRecord(line);
      if (event?.type === 'session') return event;
      if (event) return { ...event, type: 'session', agent: 'unknown', roots: [] };
    }
  }
  return undefined;
}

export function* sessionsFor(
  layout: Layout,
  { agent, roots, since, until }: Query,
): Generator<{ files: StoredSession; start: EventOf<'session'> }> {
  const overlaps = (root: string): boolean => roots?.some((own) => isWithin(own, root) || isWithin(root, own)) ?? true;
  for (const files of storedSessions(layout)) {
    // A file's time may be coarser than an event's.
    if (since && files.modified + 2000 < Date.parse(since)) return;
    const start = startOf(files);
    if (!start || (agent && start.agent !== agent) || (until && start.time >= until)) continue;
    if (start.roots.length === 0 || start.roots.some(overlaps)) yield { files, start };
  }
}

export function digestOf(files: SessionFiles): Digest | undefined {
  const cached = readCache<Digest>(files.summary);
  const size = statSync(files.log, { throwIfNoEntry: false })?.size ?? 0;
  const digest = cached && cached.read <= size ? cached : emptyDigest(files);
  if (!digest || digest.read === size) return digest;
  const from = digest.read;
  const changed = new Map(digest.files.map((change) => [change.path, change]));
  for (const { bytes, end } of blocksForward(files.log, from)) {
    for (const event of recordsIn(bytes)) absorb(digest, changed, event);
    digest.read = end;
  }
  digest.files = [...changed.values()];
  digest.summary.changedFiles = digest.files.length;
  if (digest.read - from > WORTH_CACHING) writeCache(files.summary, digest);
  return digest;
}

function emptyDigest(files: SessionFiles): Digest | undefined {
  const start = startOf(files);
  if (!start) return undefined;
  const { session: id, agent, roots, time } = start;
  const counts = { actions: 0, questions: 0, refused: 0, changedFiles: 0 };
  const summary = { id, agent, roots, started: time, lastActive: time, ended: false, ...counts };
  return { read: 0, summary, subagents: {}, files: [] };
}

function absorb({ summary, subagents }: Digest, changed: Map<string, Change>, event: HistoryEvent): void {
  summary.lastActive = event.time;
  switch (event.type) {
    case 'prompt':
      summary.title ??= oneLine(event.text, 200);
      summary.ended = false;
      break;
    case 'task':
      summary.task = event.task ?? undefined;
      break;
    case 'subagent':
      subagents[event.subagent] = { name: event.name, parent: event.parent };
      break;
    case 'action':
      summary.actions++;
      summary.ended = false;
      if (event.verdict.decision === 'ask') summary.questions++;
      break;
    case 'decision':
      if (event.outcome === 'refused') summary.refused++;
      break;
    case 'result':
    case 'undo':
      for (const change of event.changes.filter(isFileChange)) addChange(changed, change);
      break;
    case 'end':
      summary.ended = true;
  }
}

/** A file that is back as it began is no longer changed. */
function addChange(changed: Map<string, Change>, change: Change): void {
  const first = changed.get(change.path) ?? change;
  const [existed, exists] = [first.kind !== 'created', change.kind !== 'deleted'];
  const isBack = existed ? exists && first.before && sameState(first.before, change.after) : !exists;
  if (isBack) changed.delete(change.path);
  else {
    const kind = existed ? (exists ? 'modified' : 'deleted') : 'created';
    const surprise = first.surprise && change.surprise;
    changed.set(change.path, { path: change.path, kind, before: first.before, after: change.after, surprise });
  }
}
