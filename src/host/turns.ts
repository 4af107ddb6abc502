/** Cuts long work into turns of the event loop, for a thread that others wait on. */
import { setImmediate as nextRound } from 'node:timers/promises';

const TURN_MS = 3;

let lastTurn = Promise.resolve();

/** Those that wait together get a turn each, or their work would add up to one block. */
export function nextTurn(): Promise<void> {
  // One round would not do: if input is being handled, it ends before any timer or further input is seen to.
  lastTurn = lastTurn.then(() => nextRound()).then(() => nextRound());
  return lastTurn;
}

export async function inTurns<Item>(items: Iterable<Item>, work: (item: Item) => void): Promise<void> {
  let turnEnds = 0;
  for (const item of items) {
    if (performance.now() > turnEnds) {
      await nextTurn();
      turnEnds = performance.now() + TURN_MS;
    }
    work(item);
  }
}
