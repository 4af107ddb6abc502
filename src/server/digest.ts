/** A hash of a JSON value that may hold megabytes of text. */
import { createHash } from 'node:crypto';
import { inTurns } from '../host/turns';

/** In characters. */
const SLICE = 50_000;

export async function digestOf(value: unknown): Promise<string> {
  const slices: string[] = [];
  const setAside = (text: string): string => {
    if (text.length <= SLICE) return `'${text}`;
    for (let start = 0; start < text.length; start += SLICE) slices.push(text.slice(start, start + SLICE));
    return `#${text.length}`;
  };
  const outline = JSON.stringify(value, (_, inner) => (typeof inner === 'string' ? setAside(inner) : inner));
  const hash = createHash('sha256').update(outline);
  // As UTF-8, all halves of a character would look alike.
  await inTurns(slices, (slice) => hash.update(slice, 'utf16le'));
  return hash.digest('hex');
}
