/** Questions about the disk, asked with words as a program got them. */
import type { Entry } from '../../../model/facts';
import { childOf, isWithin, nameOf } from '../../../model/paths';
import type { Call } from '../../call';

/** Folders that are large and made by tools. A walk enters them only when it has to. */
export const BULKY_FOLDERS = ['.git', 'node_modules', '.venv', 'venv', 'target', '.next', '.gradle', '.tox', 'Pods'];

/** What the word leads to, through links. */
export function typeOf(call: Call, word: string): Entry['type'] | undefined {
  const path = call.resolve(word);
  return path === undefined ? undefined : call.facts.entry(path)?.type;
}

export function isFolder(call: Call, word: string): boolean {
  return typeOf(call, word) === 'folder';
}

/** What the word itself names: a last link is not followed, unless a slash comes after it. */
export function entryOf(call: Call, word: string): Entry | undefined {
  const name = nameOf(word);
  const isPlain = !word.endsWith('/') && name !== '.' && name !== '..';
  const base = call.resolve(isPlain ? folderPart(word) : word);
  return base === undefined ? undefined : call.facts.entry(isPlain ? childOf(base, name) : base);
}

export function namesIn(call: Call, word: string): string[] | undefined {
  const path = call.resolve(word);
  return path === undefined ? undefined : call.facts.list(path);
}

export function textOf(call: Call, word: string): string | undefined {
  const path = call.resolve(word);
  return path === undefined ? undefined : call.facts.text(path);
}

export function withoutLastSlashes(word: string): string {
  let end = word.length;
  while (end > 1 && word[end - 1] === '/') end--;
  return word.slice(0, end);
}

/** As `dirname` prints it. */
export function folderPart(word: string): string {
  const bare = withoutLastSlashes(word);
  const slash = bare.lastIndexOf('/');
  return slash < 0 ? '.' : withoutLastSlashes(bare.slice(0, slash + 1));
}

/** For a program that follows links as it descends: the links below a folder that lead out of it. */
export function linksOutOf(call: Call, word: string): string[] {
  const folder = call.resolve(word);
  if (folder === undefined || call.facts.entry(folder)?.type !== 'folder') return [];
  return call.facts
    .walk(folder, { skip: BULKY_FOLDERS })
    .entries.filter(({ type }) => type === 'link')
    .map(({ path }) => childOf(word, path))
    .filter((link) => !isWithin(call.resolve(link) ?? folder, folder));
}
