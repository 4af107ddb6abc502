/** Some agents also run the hooks in other agents' settings. The second hook for an event gets the first one's answer. */
import type { Output } from '../agents/agent';
import { keyOf } from '../host/state-file';

/** In milliseconds, from the answer. Other people's hooks may run in between. */
const KEPT_FOR = 60_000;
const MOST_KEPT = 500;

export class Echoes {
  private readonly recent = new Map<string, { answer: Promise<Output>; hooks: Set<string>; until: number }>();

  /** The same event from the same hook again is a new call. */
  once(event: unknown, hook: string, serve: () => Promise<Output>): Promise<Output> {
    const key = keyOf(JSON.stringify(event));
    const first = this.recent.get(key);
    if (first && Date.now() < first.until && !first.hooks.has(hook)) {
      first.hooks.add(hook);
      return first.answer;
    }
    const entry = { answer: serve(), hooks: new Set([hook]), until: Number.POSITIVE_INFINITY };
    this.recent.delete(key);
    this.recent.set(key, entry);
    // One that is still held stays, however many come after it.
    for (const [other, { until }] of this.recent) {
      if (this.recent.size <= MOST_KEPT) break;
      if (Number.isFinite(until)) this.recent.delete(other);
    }
    return entry.answer.finally(() => {
      entry.until = Date.now() + KEPT_FOR;
    });
  }
}
