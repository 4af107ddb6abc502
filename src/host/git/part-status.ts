/**
 * What `git status` says of one path, put together from quicker commands. Even with a part of the index, `git status`
 * itself walks all of HEAD.
 */
import type { IndexPart } from './index-part';
import { type GitReader, records } from './reader';

/** Its "XY path" records. Undefined where only `git status` can tell. Git is started no more often than it must be. */
export function statusOfPart(
  git: GitReader,
  pathspec: string[],
  part: IndexPart,
  isTrackedFile: boolean,
): string[] | undefined {
  const { file: index, listing } = part;
  const hasSubmoduleOrConflict = /(^|\0)\w (160000|\d+ \w+ [1-3]\t)/.test(listing);
  if (hasSubmoduleOrConflict) return undefined;
  const ask = (...args: string[]): string | undefined =>
    listing ? git.runUnfiltered([...args, ...pathspec], index) : git.run([...args, ...pathspec], { index });
  const list = ['ls-files', '-z', '--others', '--exclude-standard'];
  const working = ask(...list, '-t', ...(listing ? ['--modified', '--deleted'] : []));
  const staged =
    listing && ask('diff-index', '-z', '--cached', '--name-only', '--no-renames', '--diff-filter=d', 'HEAD');
  const ignored = isTrackedFile ? '' : ask(...list, '--ignored', '--directory');
  if (working === undefined || staged === undefined || ignored === undefined) return undefined;

  // A folder is also listed as a whole if all that it holds is ignored.
  const folders = records(ignored).filter((name) => name.endsWith('/'));
  const input = folders.map((name) => `./${name.slice(0, -1)}\0`).join('');
  const matched = input && git.run(['check-ignore', '-z', '--stdin', '--no-index'], { input });
  if (matched !== input) return undefined;

  const tagged = (tag: string): string[] =>
    records(working).flatMap((record) => (record[0] === tag ? record.slice(2) : []));
  const deleted = new Set(tagged('R'));
  const modified = new Set(tagged('C').filter((name) => !deleted.has(name)));
  return [
    ...[...modified].map((name) => ` M ${name}`),
    ...records(staged).flatMap((name) => (modified.has(name) ? [] : `M  ${name}`)),
    ...tagged('?').map((name) => `?? ${name}`),
    ...records(ignored).map((name) => `!! ${name}`),
  ];
}
