/** Reads transcripts, which are JSON lines in a format that their agents do not promise to keep. */
import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { PastSession } from '../../model/action';
import type { Payload } from '../agent';
import { isPayload } from '../payload';

export interface TranscriptFormat {
  name: string;
  /** From the home. */
  folder: string;
  /** The files that may be about the project, going by names alone. */
  candidates(folder: string, roots: string[]): string[];
  /** Undefined if the session began outside the project. */
  read(lines: AsyncIterable<Payload>, isInProject: (folder: string) => boolean): Promise<PastSession | undefined>;
}

export function namesIn(folder: string, recursive = false): string[] {
  try {
    return readdirSync(folder, { recursive, encoding: 'utf8' });
  } catch {
    return [];
  }
}

export function transcriptsBelow(folder: string): string[] {
  return namesIn(folder, true)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
}

/** A line that is torn, or is no object, is passed over. */
export async function* jsonLines(file: string): AsyncGenerator<Payload> {
  const input = createReadStream(file);
  try {
    for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
      const value = unlessMalformed(() => JSON.parse(line.trim()));
      if (isPayload(value)) yield value;
    }
  } finally {
    input.destroy();
  }
}

export function unlessMalformed<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
