/**
 * Sends to a thread of the gate's process whatever would hold up the extension host: reading settings and rules, and
 * starting programs. A thread of the host would not do, since a fork locks the memory of the whole process meanwhile.
 */
import { randomUUID } from 'node:crypto';
import type { RemoteGate } from '../gate/remote';
import type { Errands } from './jobs';
import type { Ended, Launch } from './programs';

let carrier: RemoteGate | undefined;

export function sendErrandsTo(gate: RemoteGate): void {
  carrier = gate;
}

export async function errand<Name extends keyof Errands>(
  name: Name,
  ...args: Parameters<Errands[Name]>
): Promise<Awaited<ReturnType<Errands[Name]>>> {
  if (!carrier) throw new Error('The gate has not been started.');
  return (await carrier.call('errand', name, args)) as never;
}

export function runProgram(launch: Launch, signal?: AbortSignal): Promise<Ended> {
  const id = randomUUID();
  signal?.addEventListener('abort', () => errand('stopProgram', id).catch(() => {}), { once: true });
  return errand('runProgram', id, { ...launch, env: { ...process.env, ...launch.env } });
}
