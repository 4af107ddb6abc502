/** A window's gate in a process of its own. It answers each question as the action's own text tells it to. */
import { openWindow } from '../../src/server/window';

export interface Health {
  /** In megabytes: the whole process, and the gate's own thread. */
  resident: number;
  heap: number;
  errors: string[];
}

const [packageRoot, root] = process.argv.slice(2);
const errors: string[] = [];
const onError = ({ message }: Error): void => void errors.push(message);
const { controls, ready } = openWindow({ packageRoot, env: process.env, roots: [root], onError });
await ready;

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
  globalThis.gc?.();
  const { rss, heapUsed } = process.memoryUsage();
  process.send?.({ resident: rss / 1e6, heap: heapUsed / 1e6, errors } satisfies Health);
});
process.on('disconnect', () => process.exit());
process.send?.('open');
