/** What `grep -l` or `rg --files` may print for a folder. It is exact in small folders, as those of settings are. */
import type { FileFilter, Search } from '../../../model/effect';
import { childOf, nameOf } from '../../../model/paths';
import { matcherFor as globMatcher } from '../../../shell/pattern';
import { linesOf } from '../../../shell/streams';
import { SOME_PATH } from '../../../shell/text';
import type { Call } from '../../call';
import { BULKY_FOLDERS } from './disk';
import { matcherFor } from './regex';

/** In a folder with more, a placeholder stands for them. */
const MOST_LOOKED_AT = 100;
/** Compressed, or not what a search is after. */
const GIT_RECORDS = ['objects', 'refs', 'logs', 'modules', 'worktrees', 'lfs', 'rr-cache', 'info'];

/** At least the files below `word` that hold a matching line. Without `search`, all of them. */
export function namesBelow(call: Call, word: string, filter: FileFilter = {}, search?: Search): string[] {
  const { facts } = call;
  const [only, another] = filter.include ?? [];
  const anyFile = SOME_PATH + ((!another && /^\*(\.\w+)$/.exec(only ?? '')?.[1]) || '');
  const folder = call.resolve(word);
  // An ignored folder is searched when it is asked for by name.
  if (folder !== undefined && filter.skipsIgnored && facts.isIgnored(folder)) return [childOf(word, anyFile)];
  const names = folder === undefined ? undefined : facts.list(folder);
  if (folder === undefined || !names || names.length > MOST_LOOKED_AT) {
    return [childOf(word, anyFile)];
  }

  const matches = search && matcherFor(search);
  const isListed = (path: string): boolean => {
    if (!passes(filter, nameOf(path)) || (filter.skipsHidden && /(^|\/)\./.test(path))) return false;
    if (filter.skipsIgnored && facts.isIgnored(childOf(folder, path))) return false;
    const text = matches && facts.text(childOf(folder, path));
    return matches === undefined || text === undefined || linesOf(text).some(matches);
  };
  const inFolder = (name: string): string[] => {
    if (filter.excludeFolders?.some((glob) => globMatcher(glob)(name))) return [];
    if (BULKY_FOLDERS.includes(name) && name !== '.git') return [childOf(name, anyFile)];
    const { entries, complete } = facts.walk(childOf(folder, name), name === '.git' ? { skip: GIT_RECORDS } : {});
    if (!complete || entries.length > MOST_LOOKED_AT) return [childOf(name, anyFile)];
    const files = entries.filter(({ type }) => type === 'file').map(({ path }) => childOf(name, path));
    return files.filter((path) => path !== '.git/index' && isListed(path));
  };
  const found = names.flatMap((name) => {
    const path = childOf(folder, name);
    if ((filter.skipsHidden && name.startsWith('.')) || (filter.skipsIgnored && facts.isIgnored(path))) return [];
    const type = facts.entry(path)?.type;
    return type === 'folder' ? inFolder(name) : type === 'file' && isListed(name) ? [name] : [];
  });
  return found.map((path) => childOf(word, path));
}

function passes({ include, exclude }: FileFilter, name: string): boolean {
  if (exclude?.some((glob) => globMatcher(glob)(name))) return false;
  return !include?.length || include.some((glob) => glob.includes('{') || globMatcher(glob)(name));
}
