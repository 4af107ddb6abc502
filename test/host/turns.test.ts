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

test('those that wait together each get a round of their own', async () => {
  const round = rounds();
  const seen = await Promise.all([1, 2, 3].map(() => nextTurn().then(round)));
  expect(seen).toEqual([1, 2, 3]);
});

test.for([
  { takes: 0, expected: [1, 1, 1, 1] },
  { takes: 2, expected: [1, 1, 2, 2] },
  { takes: 10, expected: [1, 2, 3, 4] },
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
