/** A window's gate in a process of its own. It answers each question as the action's own text tells it to. */
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { openWindow } from '../../src/server/window';

export interface Health {
  /** In megabytes: the whole process, and the editor's own thread. */
  resident: number;
  heap: number;
  /** In milliseconds, since the last report. */
  longestBlock: number;
  errors: string[];
}

const [packageRoot, root] = process.argv.slice(2);
const errors: string[] = [];
const onError = ({ message }: Error): void => void errors.push(message);
const { controls, ready } = openWindow({ packageRoot, env: process.env, roots: [root], onError });
await ready;
const delays = monitorEventLoopDelay({ resolution: 1 });
delays.enable();

controls.onChange((topic) => {
  if (topic !== 'questions') return;
  setImmediate(() => {
    for (const { id, action } of controls.questions()) {
      const [mark, answer] = /(yes|no)-\d+-\d+/.exec(JSON.stringify(action)) ?? [];
      controls.answer(id, answer === 'no' ? { kind: 'deny', note: `Answer to ${mark}.` } : { kind: 'once' });
    }
  });
});

process.on('message', () => {
  const longestBlock = delays.max / 1e6;
  globalThis.gc?.();
  const { rss, heapUsed } = process.memoryUsage();
  process.send?.({ resident: rss / 1e6, heap: heapUsed / 1e6, longestBlock, errors } satisfies Health);
  setTimeout(() => delays.reset(), 5);
});
process.on('disconnect', () => process.exit());
process.send?.('open');
