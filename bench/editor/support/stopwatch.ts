/** Times how long the extension host's thread is kept from its next task, whichever extension is at fault. */
import type { Window } from '../../../test/support/editor/window';

/** In milliseconds. */
export interface Blocks {
  /** The longest gap of a 1 ms timer. */
  clock: number;
  /** The same without the time that the thread was ready to run and had no core. Work, disk and locks all count. */
  held: number;
}

/** Linux only, which tells each thread how long it has waited for a core. */
export async function longestBlock(window: Window, work: () => Promise<unknown>): Promise<Blocks> {
  await window.run((_, state) => {
    const { readFileSync } = state.require('node:fs');
    const waited = () => Number(readFileSync('/proc/thread-self/schedstat', 'utf8').split(' ')[1]) / 1e6;
    const now = () => {
      const [before, clock, after] = [waited(), performance.now(), waited()];
      return before === after ? { clock, held: clock - after } : now();
    };
    let last = now();
    state.longest = { clock: 0, held: 0 };
    state.timer = setInterval(() => {
      const next = now();
      for (const kind of ['clock', 'held'])
        state.longest[kind] = Math.max(state.longest[kind], next[kind] - last[kind]);
      last = next;
    }, 1);
  });
  await work();
  return window.run((_, state) => {
    clearInterval(state.timer);
    return state.longest;
  });
}
