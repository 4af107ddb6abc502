/** Times how long the extension host's thread is kept from its next task, whichever extension is at fault. */
import type { Window } from '../../../test/support/editor/window';

/** In milliseconds. */
export interface Blocks {
  /** The longest gap of a 1 ms timer. */
  clock: number;
  /**
   * The same, less the longest of these, which overlap: the thread's sleep with nothing to do, its wait for a core, and
   * that of any helper thread, which it waits for as it hands over a task. Never less than the gap's work.
   */
  held: number;
  /** The thread's processor time in one gap, garbage collection included. */
  work: number;
  /** The longest pause for garbage collection, by the clock. All extensions share the heap. */
  collecting: number;
}

/** Linux only, which tells how long each thread has waited for a core. */
export async function longestBlock(window: Window, step: () => Promise<unknown>): Promise<Blocks> {
  await window.run((_, state) => {
    const { openSync, readdirSync, readFileSync, readSync } = state.require('node:fs');
    const isHelper = (id: string) =>
      /^(libuv-worker|V8Worker)/.test(readFileSync(`/proc/self/task/${id}/comm`, 'utf8'));
    const threads = [process.pid, ...readdirSync('/proc/self/task').filter(isHelper)];
    state.schedules ??= threads.map((id) => openSync(`/proc/self/task/${id}/schedstat`, 'r'));
    const line = Buffer.alloc(64);
    const waited = (file: number) =>
      Number(line.toString('latin1', 0, readSync(file, line, 0, 64, 0)).split(' ')[1]) / 1e6;
    const now = () => {
      const [waits, clock, idle] = [state.schedules.map(waited), performance.now(), performance.nodeTiming.idleTime];
      const { user, system } = process.threadCpuUsage();
      const wasPreempted = waited(state.schedules[0]) !== waits[0];
      return wasPreempted ? now() : { clock, excused: [idle, ...waits], work: (user + system) / 1000 };
    };
    let last = now();
    state.restartStopwatch = () => {
      last = now();
      state.longest = { clock: 0, held: 0, work: 0, collecting: 0 };
    };
    state.restartStopwatch();
    state.collections = new (state.require('node:perf_hooks').PerformanceObserver)(
      (pauses: PerformanceObserverEntryList) => {
        for (const { duration } of pauses.getEntries())
          state.longest.collecting = Math.max(state.longest.collecting, duration);
      },
    );
    state.collections.observe({ entryTypes: ['gc'] });
    state.timer = setInterval(() => {
      const next = now();
      const [clock, work] = [next.clock - last.clock, next.work - last.work];
      const excused = Math.max(...next.excused.map((time: number, index: number) => time - last.excused[index]));
      for (const [kind, time] of Object.entries({ clock, held: Math.max(work, clock - excused), work }))
        state.longest[kind] = Math.max(state.longest[kind], time);
      last = next;
    }, 1);
  });
  await step();
  return window.run((_, state) => {
    clearInterval(state.timer);
    state.collections.disconnect();
    return state.longest;
  });
}
