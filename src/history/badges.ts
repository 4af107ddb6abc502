/** The files that the last day's sessions left changed, for the Explorer to mark. */
import type { Change } from '../model/event';
import { wholeDigest } from './digest';
import type { Layout } from './layout';
import { sessionsFor } from './sessions';

const DAY = 24 * 3_600_000;
const MOST_BADGES = 2000;
const MOST_SESSIONS = 20;

export interface Badge extends Pick<Change, 'path' | 'kind' | 'surprise'> {
  agent: string;
}

export async function badgesFor(layout: Layout, roots: string[]): Promise<Badge[]> {
  const found = new Map<string, Badge>();
  const since = new Date(Date.now() - DAY).toISOString();
  let sessions = 0;
  for (const { files, start } of sessionsFor(layout, { roots, since })) {
    for (const { path, kind, surprise } of (await wholeDigest(files))?.files.values() ?? []) {
      if (!found.has(path) && found.size < MOST_BADGES) found.set(path, { path, kind, surprise, agent: start.agent });
    }
    if (++sessions === MOST_SESSIONS) break;
  }
  return [...found.values()];
}
