/**
 * Git loads its whole index for any question, which in a large repository is most of the time that it takes. So a
 * question about one path is put to a copy of the index that holds only that path's entries.
 */

import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { below, childOf } from '../../model/paths';
import { statsOf } from '../look';
import type { Layout } from './layout';

/** An index of about 10,000 files. Up to here, one look at the whole tree costs little more than one at a part. */
const SMALL_INDEX = 1024 * 1024;
/** In bytes. See gitformat-index(5). */
const HEADER = 12;
const HASH = 20;
const BEFORE_MODE = 24;
const BEFORE_FLAGS = 40 + HASH;
const ASSUME_UNCHANGED = 0x8000;
const EXTENDED = 0x4000;
const SKIP_WORKTREE = 0x4000;
const LONGEST_NAME = 0xfff;

export interface IndexPart {
  file: string;
  /** The entries at and below the path, as `ls-files -z --stage -v` prints them. */
  listing: string;
}

export function hasSmallIndex({ gitFolder }: Layout): boolean {
  return (statsOf(childOf(gitFolder, 'index'))?.size ?? 0) <= SMALL_INDEX;
}

/** `ask` gets nothing where git must read its own. */
export function withIndexFor<Answer>(layout: Layout, path: string, ask: (part?: IndexPart) => Answer): Answer {
  if (path === layout.root || hasSmallIndex(layout)) return ask();
  let folder: string | undefined;
  let written: IndexPart | undefined;
  try {
    const whole = childOf(layout.gitFolder, 'index');
    const { mtimeMs } = statSync(whole);
    const part = partOf(readFileSync(whole), below(path, layout.root));
    if (part) {
      folder = mkdtempSync(join(tmpdir(), 'scopegate-index-'));
      writeFileSync(join(folder, 'index'), part.bytes);
      // Git trusts a file's time only if it is older than the index.
      const second = Math.floor(mtimeMs / 1000);
      utimesSync(join(folder, 'index'), second, second);
      written = { file: join(folder, 'index'), listing: part.listing };
    }
  } catch {
    // The whole index gives the same answer.
  }
  try {
    return ask(written);
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

/** Undefined for version 4, for SHA-256, and for a split or sparse index. */
function partOf(index: Buffer, path: string): { bytes: Buffer; listing: string } | undefined {
  if (index.toString('latin1', 0, 4) !== 'DIRC' || ![2, 3].includes(index.readUInt32BE(4))) return undefined;
  const starts = entryStarts(index);
  if (!starts || hasRequiredExtension(index, starts.at(-1) as number)) return undefined;
  const nameAt = (entry: number): Buffer => {
    const start = nameStart(index, starts[entry] as number);
    return index.subarray(start, index.indexOf(0, start));
  };
  const firstFrom = (name: string): number => {
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (nameAt(middle).compare(Buffer.from(name)) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  // A folder above the path may be a submodule or a link. `0` is the character after `/`.
  const above = path.split('/').map((_, depth, names) => names.slice(0, depth + 1).join('/'));
  const ranges = [...above.map((name) => [name, `${name}\0`]), [`${path}/`, `${path}0`]].map((ends) =>
    ends.map(firstFrom),
  );
  const header = Buffer.from(index.subarray(0, HEADER));
  header.writeUInt32BE(
    ranges.reduce((count, [from = 0, to = 0]) => count + to - from, 0),
    8,
  );
  const body = Buffer.concat([header, ...ranges.map(([from = 0, to = 0]) => index.subarray(starts[from], starts[to]))]);
  const own = ranges.slice(-2).flatMap(([from = 0, to = 0]) => Array.from({ length: to - from }, (_, at) => from + at));
  return {
    bytes: Buffer.concat([body, createHash('sha1').update(body).digest()]),
    listing: own.map((entry) => `${describe(index, starts[entry] as number)}\t${nameAt(entry)}\0`).join(''),
  };
}

/** Its tag, mode, hash and stage. The tag is `S` for any file that git is told to overlook. */
function describe(index: Buffer, entry: number): string {
  const flags = index.readUInt16BE(entry + BEFORE_FLAGS);
  const isSkipped = flags & EXTENDED && index.readUInt16BE(entry + BEFORE_FLAGS + 2) & SKIP_WORKTREE;
  const mode = index.readUInt32BE(entry + BEFORE_MODE).toString(8);
  const hash = index.toString('hex', entry + BEFORE_FLAGS - HASH, entry + BEFORE_FLAGS);
  return `${isSkipped || flags & ASSUME_UNCHANGED ? 'S' : 'H'} ${mode} ${hash} ${(flags >> 12) & 3}`;
}

function nameStart(index: Buffer, entry: number): number {
  return entry + BEFORE_FLAGS + (index.readUInt16BE(entry + BEFORE_FLAGS) & EXTENDED ? 4 : 2);
}

/** Where each entry starts, and last of all where they end. */
function entryStarts(index: Buffer): Uint32Array | undefined {
  const count = index.readUInt32BE(8);
  if (count > index.length / BEFORE_FLAGS) return undefined;
  const starts = new Uint32Array(count + 1).fill(HEADER);
  for (let entry = 0, at = HEADER; entry < count; starts[++entry] = at) {
    const length = index.readUInt16BE(at + BEFORE_FLAGS) & LONGEST_NAME;
    const end = nameStart(index, at) + length;
    if (length === 0 || index[end] !== 0 || index[end - 1] === 0) return undefined;
    at += (end - at + 8) & ~7;
  }
  return starts;
}

/** One whose name starts in lower case changes what the entries mean. */
function hasRequiredExtension(index: Buffer, start: number): boolean {
  let at = start;
  for (; at < index.length - HASH; at += 8 + index.readUInt32BE(at + 4)) {
    if (!/^[A-Z]/.test(index.toString('latin1', at, at + 1))) return true;
  }
  return at !== index.length - HASH;
}
