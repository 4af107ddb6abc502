/** The files that grant or run things, wherever a confined program could otherwise write them. */

import type { Layout } from '../host/git/layout';
import { namesIn } from '../host/look';
import { childOf, isWithin } from '../model/paths';
import type { Context } from '../rules/context';
import { NAMED_ANYWHERE, NAMED_IN_HOME } from '../rules/protected';
import { expand } from './home';

const IN_GIT_FOLDER = ['config', 'config.worktree', 'hooks', 'info/attributes', 'commondir'];
/** Shells read these from the cache when they start. */
const RUN_FROM_CACHE = ['.cache/p10k-*', '.cache/oh-my-zsh', '.cache/gitstatus', '.cache/zsh'];
const SUBMODULE_DEPTH = 4;

export function protectedPaths(repositories: Layout[], { places }: Context): string[] {
  // Git must be able to write the rest of its folder, and to make one where there is none.
  const inRoot = [...NAMED_ANYWHERE.filter((name) => !isWithin(name, '.git')), '*.code-workspace'];
  return [
    ...places.workspace.flatMap((root) => inRoot.map((name) => childOf(root, name))),
    ...[...NAMED_IN_HOME, ...NAMED_ANYWHERE, ...RUN_FROM_CACHE].flatMap((name) => places.homePaths(name)),
    ...repositories.flatMap(({ commonFolder }) => inGitFolder(commonFolder, SUBMODULE_DEPTH)),
    // In a linked worktree, this file says which repository's hooks run.
    ...places.workspace
      .map((root) => childOf(root, '.git'))
      .filter((marker) => namesIn(marker).length === 0 && repositories.length > 0),
  ].flatMap(expand);
}

function inGitFolder(folder: string, depth: number): string[] {
  const linked = expand(childOf(folder, 'worktrees/*')).flatMap((record) =>
    ['commondir', 'config.worktree'].map((name) => childOf(record, name)),
  );
  return [
    ...IN_GIT_FOLDER.map((name) => childOf(folder, name)),
    ...linked,
    ...inSubmodules(childOf(folder, 'modules'), depth),
  ];
}

/** A submodule's name may have slashes in it. */
function inSubmodules(folder: string, depth: number): string[] {
  return (depth > 0 ? namesIn(folder, 'folders') : []).flatMap((name) => {
    const path = childOf(folder, name);
    return (namesIn(path).includes('HEAD') ? inGitFolder : inSubmodules)(path, depth - 1);
  });
}
