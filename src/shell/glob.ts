/** Expands a wildcard against the disk. */
import { LIMITS, TooLarge } from '../model/limits';
import { hasWildcard, matcherFor, unescapePattern } from './pattern';
import type { System } from './system';

type Disk = Pick<System, 'facts' | 'resolve'>;

/** The paths that match, spelt as the pattern spells them. `options` are the shell's: dotglob, globstar, nocaseglob. */
export function glob(pattern: string, cwd: string, disk: Disk, options: ReadonlySet<string>): string[] {
  const segments = pattern.split('/');
  let walked = 0;
  const namesIn = (prefix: string): string[] => {
    const folder = disk.resolve(prefix || '.', cwd);
    const names = (folder !== undefined && disk.facts.list(folder)) || [];
    walked += names.length;
    if (walked > LIMITS.walkedFiles) throw new TooLarge(`a wildcard covers more than ${LIMITS.walkedFiles} files`);
    return names;
  };
  const typeOf = (path: string): string | undefined => {
    const cut = path.lastIndexOf('/') + 1;
    const folder = disk.resolve(path.slice(0, cut) || '.', cwd);
    const name = path.slice(cut);
    if (folder === undefined) return undefined;
    return disk.facts.entry(/^\.{0,2}$/.test(name) ? folder : `${folder.replace(/\/$/, '')}/${name}`)?.type;
  };
  const withFoldersBelow = (prefix: string): string[] => [
    prefix,
    ...namesIn(prefix)
      .filter((name) => (options.has('dotglob') || !name.startsWith('.')) && typeOf(prefix + name) === 'folder')
      .flatMap((name) => withFoldersBelow(`${prefix}${name}/`)),
  ];

  let paths = [''];
  segments.forEach((segment, index) => {
    const end = index === segments.length - 1 ? '' : '/';
    if (segment === '**' && options.has('globstar')) {
      paths = paths.flatMap(withFoldersBelow);
      if (end) return;
    }
    if (!hasWildcard(segment)) {
      paths = paths.map((prefix) => prefix + unescapePattern(segment) + end);
      return;
    }
    const isMatch = nameMatcher(segment, options);
    paths = paths.flatMap((prefix) => namesIn(prefix).flatMap((name) => (isMatch(name) ? [prefix + name + end] : [])));
  });
  if (paths.length > LIMITS.words) throw new TooLarge(`a wildcard matches more than ${LIMITS.words} files`);
  if (hasWildcard(segments.at(-1) as string)) return paths;
  return paths.filter((path) => (path.endsWith('/') ? typeOf(path) === 'folder' : typeOf(path) !== undefined));
}

function nameMatcher(segment: string, options: ReadonlySet<string>): (name: string) => boolean {
  const fold = (text: string): string => (options.has('nocaseglob') ? text.toLowerCase() : text);
  const isMatch = matcherFor(fold(segment));
  const seesHidden = options.has('dotglob') || /^\\?\./.test(segment);
  return (name) => (seesHidden || !name.startsWith('.')) && isMatch(fold(name));
}
