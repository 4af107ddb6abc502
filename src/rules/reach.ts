/** Which of the files below a folder a recursive effect would really touch. */
import { minimatch } from 'minimatch';
import { below } from '../model/paths';
import type { Context, PathEffect } from './context';
import { matchesWildcard } from './patterns';

/** `file` lies at or below the effect's path. */
export function reaches(effect: PathEffect, file: string, { facts }: Context): boolean {
  if (effect.kind === 'delete' || !effect.filter || file.length === effect.path.length) return true;
  const { skipsHidden, skipsIgnored, include, exclude, excludeFolders } = effect.filter;
  const names = below(file, effect.path).split('/');
  if (skipsHidden && names.some((name) => name.startsWith('.'))) return false;
  const own = names.pop() ?? '';
  if (excludeFolders?.some((glob) => names.some((name) => matchesName(glob, name) === true))) return false;
  // A filter on files' names says nothing of a folder, whose files may have any name.
  const isFolder = (include || exclude) && facts.entry(file)?.type === 'folder';
  if (!isFolder && exclude?.some((glob) => matchesName(glob, own) === true)) return false;
  if (!isFolder && include?.length && include.every((glob) => matchesName(glob, own) === false)) return false;
  // An ignored folder is searched when it is asked for by name.
  return !(skipsIgnored && facts.isIgnored(file) && !facts.isIgnored(effect.path));
}

/** The effect reaches the file, and if it is a search, would print some of it. A file that is not there yet counts. */
export function exposes(effect: PathEffect, file: string, context: Context): boolean {
  if (!reaches(effect, file, context)) return false;
  if (effect.kind !== 'read' || !effect.search) return true;
  return context.facts.hasLine(file, effect.search.patterns, effect.search.ignoreCase ?? false);
}

/** Undefined for a glob too intricate to try: it comes from the agent. */
function matchesName(glob: string, name: string): boolean | undefined {
  if (!/[?[{(\\]/.test(glob)) return matchesWildcard(glob, name);
  if (glob.length > 200 || /\(|\.\./.test(glob) || (glob.match(/[*{]/g)?.length ?? 0) > 4) return undefined;
  return minimatch(name, glob, { dot: true, nonegate: true, nocomment: true });
}
