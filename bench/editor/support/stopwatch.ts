/** Times how long the extension host's thread is kept from its next task, whichever extension is at fault. */
import type { Window } from '../../../test/support/editor/window';

/** In milliseconds. */
export interface Blocks {
  /** The longest gap of a 1 ms timer. */
  clock: number;
  /**
   * The same, less the time that the thread had no core, or else the time that it slept with nothing to do. The two
   * overlap, so only the longer is taken off. Work, garbage collection, disk and locks all count.
   */
  held: number;
}

/** Linux only, which tells each thread how long it has waited for a core. */
export async function longestBlock(window: Window, work: () => Promise<unknown>): Promise<Blocks> {
  await window.run((_, state) => {
    const { readFileSync } = state.require('node:fs');
    const waited = () => Number(readFileSync('/proc/thread-self/schedstat', 'utf8').split(' ')[1]) / 1e6;
    const now = () => {
      const [before, clock, idle, after] = [waited(), performance.now(), performance.nodeTiming.idleTime, waited()];
      return before === after ? { clock, idle, waited: after } : now();
    };
    let last = now();
    state.longest = { clock: 0, held: 0 };
    state.timer = setInterval(() => {
      const next = now();
      const clock = next.clock - last.clock;
      const held = clock - Math.max(next.waited - last.waited, next.idle - last.idle);
      state.longest = { clock: Math.max(state.longest.clock, clock), held: Math.max(state.longest.held, held) };
      last = next;
    }, 1);
  });
  await work();
  return window.run((_, state) => {
    clearInterval(state.timer);
    return state.longest;
  });
}
