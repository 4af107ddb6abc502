/** Reads the whole lines of a file that may be huge, and may be growing, in bounded memory. */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { unlessMissing } from '../host/errors';

export const NEWLINE = 10;
const BLOCK = 128 * 1024;

/** Whole lines, each with its line break, and the offsets that they lie between. */
export interface Block {
  bytes: Buffer;
  start: number;
  end: number;
}

export function readRange(descriptor: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(0, end - start));
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
}

export function* blocksForward(file: string, from = 0, usualLength = BLOCK): Generator<Block> {
  const descriptor = unlessMissing(() => openSync(file, 'r'));
  if (descriptor === undefined) return;
  try {
    const { size } = fstatSync(descriptor);
    for (let start = from, length = usualLength; start < size; ) {
      const read = readRange(descriptor, start, Math.min(size, start + length));
      const bytes = read.subarray(0, read.lastIndexOf(NEWLINE) + 1);
      if (bytes.length > 0) yield { bytes, start, end: start + bytes.length };
      else if (start + length >= size) return;
      length = bytes.length > 0 ? usualLength : length * 2;
      start += bytes.length;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** `after` is where a line starts. */
export function* blocksBackward(file: string, before = Number.POSITIVE_INFINITY, after = 0): Generator<Block> {
  const descriptor = unlessMissing(() => openSync(file, 'r'));
  if (descriptor === undefined) return;
  try {
    for (let end = Math.min(before, fstatSync(descriptor).size), length = BLOCK / 8; end > after; ) {
      const from = Math.max(after, end - length);
      const read = readRange(descriptor, from, end);
      const first = from === after ? 0 : read.indexOf(NEWLINE) + 1;
      const bytes = read.subarray(first, read.lastIndexOf(NEWLINE) + 1);
      if (bytes.length > 0) {
        end = from + first;
        yield { bytes, start: end, end: end + bytes.length };
      } else if (from === after) return;
      length = bytes.length > 0 ? BLOCK : length * 2;
    }
  } finally {
    closeSync(descriptor);
  }
}

export function linesOf(bytes: Buffer): string[] {
  return bytes.toString().split('\n').slice(0, -1);
}
