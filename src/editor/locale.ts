import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

/** The first date that a process formats takes tens of milliseconds. All of its threads share what that loads. */
export async function loadLocale(): Promise<void> {
  await once(new Worker('new Date().toLocaleString()', { eval: true, execArgv: [] }), 'exit');
}
