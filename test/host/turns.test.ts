import { stat } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inTurns, nextTurn } from '../../src/host/turns';

/** Counts the rounds of the event loop. */
function rounds() {
  let count = 0;
  let next = setImmediate(function tick() {
    count++;
    next = setImmediate(tick);
  });
  onTestFinished(() => clearImmediate(next));
  return () => count;
}

test('those that wait together each get a turn of their own', async () => {
  const round = rounds();
  const seen = await Promise.all([1, 2, 3].map(() => nextTurn().then(round)));
  expect(seen).toEqual([2, 4, 6]);
});

test('a turn that is asked for while input is handled comes after the timers that are due', async () => {
  const order = [];
  await new Promise((resolve) =>
    stat('.', () => {
      setTimeout(() => order.push('timer'));
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
      resolve(nextTurn().then(() => order.push('turn')));
    }),
  );
  expect(order).toEqual(['timer', 'turn']);
});

test.for([
  { takes: 0, expected: [2, 2, 2, 2] },
  { takes: 2, expected: [2, 2, 4, 4] },
  { takes: 10, expected: [2, 4, 6, 8] },
])('work of $takes ms an item is done in rounds $expected', async ({ takes, expected }) => {
  let clock = 1;
  const now = vi.spyOn(performance, 'now').mockImplementation(() => clock);
  onTestFinished(() => now.mockRestore());
  const round = rounds();
  const seen = [];
  await inTurns(expected, () => {
    seen.push(round());
    clock += takes;
  });
  expect(seen).toEqual(expected);
});
