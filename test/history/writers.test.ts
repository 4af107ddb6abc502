import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allEvents } from '../../src/history/all-events';
import { bundled } from '../support/history/bundle';
import { createStore } from '../support/history/store';

const writer = bundled('writer.ts');

/** Returns the ids that it acknowledged. With `killAfter`, it is killed that many milliseconds after the first. */
async function write(folder: string, session: string, count: number, killAfter?: number): Promise<string[]> {
  const child = spawn(process.execPath, [writer, folder, session, String(count)], {
    env: { HOME: folder },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  let printed = '';
  child.stdout.on('data', (data) => (printed += data));
  if (killAfter !== undefined) child.stdout.once('data', () => setTimeout(() => child.kill('SIGKILL'), killAfter));
  expect(await once(child, 'close')).toEqual(killAfter === undefined ? [0, null] : [null, 'SIGKILL']);
  return printed.split('\n').slice(0, -1);
}

function lost(store: ReturnType<typeof createStore>, acknowledged: string[]): string[] {
  const stored = new Set(Array.from(allEvents(store.layout), ({ id }) => id));
  return acknowledged.filter((id) => !stored.has(id));
}

test('several processes write at once, to one session and to their own, while it is verified', async () => {
  const store = createStore();
  let isWriting = true;
  const writing = Promise.all(['a', 'a', 'a', 'a', 'b', 'c'].map((session) => write(store.folder, session, 500)));
  const finished = writing.finally(() => (isWriting = false));
  while (isWriting) {
    expect(await store.problems()).toEqual([]);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  const acknowledged = (await finished).flat();
  expect(acknowledged).toHaveLength(3000);
  expect(lost(store, acknowledged)).toEqual([]);
  expect(await store.problems()).toEqual([]);
});

test('200 kills at random moments lose no acknowledged event', { timeout: 300_000 }, async () => {
  const store = createStore();
  const delays = fc.sample(fc.nat(12), { seed: 6, numRuns: 200 });
  const acknowledged: string[] = [];
  // Two at a time, so that one is also killed in the middle of the other's work.
  const lane = async () => {
    for (let delay = delays.pop(); delay !== undefined; delay = delays.pop()) {
      acknowledged.push(...(await write(store.folder, `session ${delays.length >> 3}`, 100_000, delay)));
    }
  };
  await Promise.all([lane(), lane()]);
  expect(acknowledged.length).toBeGreaterThanOrEqual(200);
  expect(lost(store, acknowledged)).toEqual([]);
  expect(await store.problems()).toEqual([]);
});
