/** Every extension shares the editor's thread, so long work on it is cut into turns of the event loop. */
import { setImmediate as nextRound } from 'node:timers/promises';

const TURN_MS = 3;
/** In characters or bytes. */
const LONG_TEXT = 100_000;

let lastTurn = Promise.resolve();

/** Those that wait together get a round each, or their work would add up to one block. */
export function nextTurn(): Promise<void> {
  lastTurn = lastTurn.then(() => nextRound());
  return lastTurn;
}

/** For between two passes over a text. A short one is not kept waiting. */
export function turnIfLong(length = 0): Promise<void> | undefined {
  return length > LONG_TEXT ? nextTurn() : undefined;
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
