/** Sends to a thread whatever would hold up the editor's own: reading settings and rules, and starting programs. */
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Thread } from '../../gate/thread';
import type { ERRANDS } from './jobs';
import type { Ended, Launch } from './programs';

/** In milliseconds, and longer than any program is given. */
const TIME_LIMIT = 150_000;

type Errands = typeof ERRANDS;

let thread: Thread | undefined;

export function errand<Name extends keyof Errands>(
  name: Name,
  ...args: Parameters<Errands[Name]>
): Promise<Awaited<ReturnType<Errands[Name]>>> {
  thread ??= new Thread(join(__dirname, 'errands.js'), TIME_LIMIT);
  return thread.run(name, args) as never;
}

/** A fork copies the page tables of the whole extension host, and the thread that asks for it waits meanwhile. */
export function runProgram(launch: Launch, signal?: AbortSignal): Promise<Ended> {
  const id = randomUUID();
  signal?.addEventListener('abort', () => errand('stopProgram', id).catch(() => {}), { once: true });
  return errand('runProgram', id, { ...launch, env: { ...process.env, ...launch.env } });
}
