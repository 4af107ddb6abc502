/** Some agents also run the hooks in other agents' settings. The second hook for an event gets the first one's answer. */
import type { Output } from '../agents/agent';
import { keyOf } from '../host/state-file';

/** In milliseconds, from the answer. Other people's hooks may run in between. */
const KEPT_FOR = 60_000;

export class Echoes {
  private readonly recent = new Map<string, { answer: Promise<Output>; hooks: Set<string> }>();

  /** The same event from the same hook again is a new call. */
  once(event: unknown, hook: string, serve: () => Promise<Output>): Promise<Output> {
    const key = keyOf(JSON.stringify(event));
    const first = this.recent.get(key);
    if (first && !first.hooks.has(hook)) {
      first.hooks.add(hook);
      return first.answer;
    }
    const entry = { answer: serve(), hooks: new Set([hook]) };
    this.recent.set(key, entry);
    const forget = (): unknown => this.recent.get(key) === entry && this.recent.delete(key);
    return entry.answer.finally(() => setTimeout(forget, KEPT_FOR).unref());
  }
}
