/** All that a window asks of history. It runs in a worker, since any of it may take long. */
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { keyOf, OWNER_FILE } from '../host/state-file';
import type { Handlers } from '../model/calls';
import type { Change } from '../model/event';
import type { HistoryCalls } from '../model/panel';
import type { Hit, Retention, SessionSummary } from '../model/timeline';
import { digestOf, wholeDigest } from './digest';
import { type ExportFormat, exportSession } from './export';
import type { Layout } from './layout';
import { deleteSession, prune } from './retention';
import { search, updateIndex } from './search';
import { sessionsFor } from './sessions';
import { detailOf, timelineOf } from './timeline';
import { previewUndo, undo } from './undo';
import { type Verification, verify } from './verify';

const HITS_AT_ONCE = 50;
/** In milliseconds. */
const TURN = 40;
const BADGES_LAST = 24 * 3_600_000;
const MOST_BADGES = 2000;
const MOST_SESSIONS_BADGED = 20;

export interface Badge {
  path: string;
  kind: Change['kind'];
  agent: string;
  surprise?: boolean;
}

export interface ServiceCalls extends HistoryCalls {
  /** The files that the last day's sessions left changed. */
  badges(roots: string[]): Badge[];
  verify(depth: 'quick' | 'full'): Verification;
  export(session: string, format: ExportFormat, file: string): void;
  deleteSession(session: string): void;
  /** Applies retention, and brings the caches up to date. */
  tidy(retention: Retention): void;
}

export function createService(layout: Layout): Handlers<ServiceCalls> {
  let searching: Generator<Hit | undefined> | undefined;
  let indexing: Promise<void> | undefined;
  const updateIndexes = (): Promise<void> => {
    indexing ??= indexAll(layout).finally(() => {
      indexing = undefined;
    });
    return indexing;
  };
  return {
    sessions(query, limit) {
      const sessions: SessionSummary[] = [];
      const until = performance.now() + TURN;
      for (const { files } of sessionsFor(layout, query)) {
        if (sessions.length === limit) return { sessions, hasMore: true };
        const digest = digestOf(files, until);
        if (digest) sessions.push(digest.summary);
      }
      return { sessions, hasMore: false };
    },
    search(query) {
      if (query) {
        searching?.return(undefined);
        searching = search(layout, query);
      }
      const hits: Hit[] = [];
      for (const until = performance.now() + TURN; hits.length < HITS_AT_ONCE && performance.now() < until; ) {
        const step = searching?.next();
        if (!step || step.done) return { hits, done: true };
        if (step.value) hits.push(step.value);
      }
      return { hits, done: false };
    },
    agents: () => [...new Set(Array.from(sessionsFor(layout, {}), ({ start }) => start.agent))].sort(),
    timeline: (session, limit) => timelineOf(layout.session(keyOf(session)), limit),
    detail: (session, id) => detailOf(layout.session(keyOf(session)), id),
    previewUndo: (target) => previewUndo(layout, target),
    undo: (target, consent) => undo(layout, target, consent),
    badges: (roots) => badges(layout, roots),
    verify: (depth) => verify(layout, depth),
    deleteSession: (session) => deleteSession(layout, session, 'user'),
    export: (session, format, file) =>
      pipeline(
        function* () {
          for (const line of exportSession(layout, session, format)) yield `${line}\n`;
        },
        createWriteStream(file, { mode: OWNER_FILE }),
      ),
    async tidy(retention) {
      await prune(layout, retention);
      await updateIndexes();
      for (const { files } of sessionsFor(layout, {})) await wholeDigest(files);
    },
  };
}

async function indexAll(layout: Layout): Promise<void> {
  for (const { files, start } of sessionsFor(layout, {})) {
    for (const _ of updateIndex(files, start.roots)) await setImmediate();
    await setImmediate();
  }
}

async function badges(layout: Layout, roots: string[]): Promise<Badge[]> {
  const found = new Map<string, Badge>();
  let sessions = 0;
  for (const { files, start } of sessionsFor(layout, {
    roots,
    since: new Date(Date.now() - BADGES_LAST).toISOString(),
  })) {
    for (const { path, kind, surprise } of (await wholeDigest(files))?.files.values() ?? []) {
      if (!found.has(path) && found.size < MOST_BADGES) found.set(path, { path, kind, surprise, agent: start.agent });
    }
    if (++sessions === MOST_SESSIONS_BADGED) break;
  }
  return [...found.values()];
}
