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
  /** The thread's processor time in one gap, garbage collection included. */
  work: number;
}

/** Linux only, which tells each thread how long it has waited for a core. */
export async function longestBlock(window: Window, step: () => Promise<unknown>): Promise<Blocks> {
  await window.run((_, state) => {
    const { readFileSync } = state.require('node:fs');
    const waited = () => Number(readFileSync('/proc/thread-self/schedstat', 'utf8').split(' ')[1]) / 1e6;
    const now = () => {
      const [before, clock, idle, after] = [waited(), performance.now(), performance.nodeTiming.idleTime, waited()];
      const { user, system } = process.threadCpuUsage();
      return before === after ? { clock, idle, waited: after, work: (user + system) / 1000 } : now();
    };
    let last = now();
    state.longest = { clock: 0, held: 0, work: 0 };
    state.timer = setInterval(() => {
      const next = now();
      const clock = next.clock - last.clock;
      const held = clock - Math.max(next.waited - last.waited, next.idle - last.idle);
      for (const [kind, time] of Object.entries({ clock, held, work: next.work - last.work }))
        state.longest[kind] = Math.max(state.longest[kind], time);
      last = next;
    }, 1);
  });
  await step();
  return window.run((_, state) => {
    clearInterval(state.timer);
    return state.longest;
  });
}
