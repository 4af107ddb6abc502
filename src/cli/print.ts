import { once } from 'node:events';
import { visible } from '../model/visible';

const CHUNK = 64 * 1024;

/** Waits for a slow reader, so that any number of lines fit in memory. */
export async function printLines(lines: Iterable<string>): Promise<void> {
  let chunk = '';
  for (const line of lines) {
    chunk += `${line}\n`;
    if (chunk.length < CHUNK) continue;
    if (!process.stdout.write(chunk)) await once(process.stdout, 'drain');
    chunk = '';
  }
  process.stdout.write(chunk);
}

/** An agent's text on one line, with nothing in it that a terminal would act on. */
export function plainLine(text: string): string {
  return visible(text.replace(/\r?\n/g, ' ↵ '));
}
