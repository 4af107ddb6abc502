/** How long the world can still change unseen. The last check starts after the click, so this is an upper bound. */
import { readFileSync } from 'node:fs';
import type { World } from '../../test/support/gate/world';
import { Notes } from '../../test/support/mcp/notes';

const RUNS = 40;

const now = (): number => performance.timeOrigin + performance.now();

/** `act` starts an action that asks, and gives the time at which it went ahead. */
async function timed(world: World, act: () => Promise<number>): Promise<number[]> {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    const wentAhead = act();
    const { id } = await world.question();
    const clicked = now();
    world.controls.answer(id, { kind: 'once' });
    times.push((await wentAhead) - clicked);
  }
  return times;
}

/** Milliseconds, for each way to the gate. */
export async function remainingWindows(world: World): Promise<Record<string, number[]>> {
  const notes = new Notes(world);
  await notes.pin();
  const hookEnd = async (command: string): Promise<number> => {
    if ((await world.propose(command)).code !== 0) throw new Error(`${command} was not released.`);
    return now();
  };
  const windows = {
    'Shim: the command has started': await timed(world, async () => {
      await world.run('date +%s%N > ~/papers/started');
      return Number(readFileSync(world.files.path('~/papers/started'), 'utf8')) / 1e6;
    }),
    'Hook, a delete with a snapshot: the agent has its answer': await timed(world, () => hookEnd('rm -rf src')),
    'Hook, a push: the agent has its answer': await timed(world, () => hookEnd('git push origin topic')),
    'MCP proxy: the server has the call': await timed(world, async () => {
      await notes.call('search_notes');
      return notes.log('call').at(-1)?.at as number;
    }),
  };
  await notes.close();
  return windows;
}
