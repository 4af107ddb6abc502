/** Subcommands that replace or remove files in the working tree. */

import { Minimatch } from 'minimatch';
import type { Unsaved } from '../../../model/facts';
import { below, childOf, nameOf } from '../../../model/paths';
import { isKnown, SOME_PATH, TOKEN } from '../../../shell/text';
import { isFolder } from '../files/disk';
import type { Arguments } from '../program';
import { createBranch, isBranch, isRevision, switchTo } from './branches';
import type { Git, GitCommands } from './git';
import { countOnlyIn, currentRef, discardFiles, dropCommits, overwriteFrom, TRACKED } from './losses';
import { PATHSPEC_FILE, Pathspec, pathWords } from './pathspec';

const CHECKOUT_FLAGS = `-q --quiet --progress -f --force -m --merge -d --detach --guess --overwrite-ignore
  --ignore-other-worktrees --recurse-submodules`;
const RESTORE_FLAGS = '-p --patch -2 -3 --ours --theirs --overlay --ignore-skip-worktree-bits --pathspec-file-nul';

export const WORKING_TREE: GitCommands = {
  checkout: {
    flags: `${CHECKOUT_FLAGS} ${RESTORE_FLAGS} -l -t --track`,
    options: { '-b --orphan': 'text', '-B': 'text', '--conflict': 'text', ...PATHSPEC_FILE },
    does: checkout,
  },
  switch: {
    flags: `${CHECKOUT_FLAGS} --discard-changes -t --track`,
    options: { '-c --create --orphan': 'text', '-C --force-create': 'text', '--conflict': 'text' },
    does(git, args) {
      git.changes();
      moveHead(git, args, args.operands[0], args.value('-c'), args.value('-C'));
    },
  },
  restore: {
    flags: `${RESTORE_FLAGS} -q --quiet --progress -m --merge -S --staged -W --worktree --ignore-unmerged --recurse-submodules`,
    options: { '-s --source': 'text', '--conflict': 'text', ...PATHSPEC_FILE },
    does(git, args) {
      git.changes();
      const staged = args.has('-S --staged');
      if (staged && !args.has('-W --worktree')) return;
      restore(git, args, pathWords(git, args), args.value('-s') ?? (staged ? 'HEAD' : undefined));
    },
  },
  reset: {
    flags: `-q --quiet --soft --mixed --hard --merge --keep -p --patch -N --intent-to-add --refresh --recurse-submodules
      --pathspec-file-nul`,
    options: PATHSPEC_FILE,
    does: reset,
  },
  clean: {
    flags: '-d -f --force -i --interactive -n --dry-run -q --quiet -x -X',
    options: { '-e --exclude': 'text' },
    does: clean,
  },
  rm: {
    flags: '-f --force -n --dry-run -r --cached --ignore-unmatch --sparse -q --quiet --pathspec-file-nul',
    options: PATHSPEC_FILE,
    does: remove,
  },
  mv: {
    flags: '-f --force -k -n --dry-run -v --verbose --sparse',
    does({ call }, args) {
      const target = args.operands.at(-1);
      if (target === undefined || args.has('-n --dry-run')) return;
      const intoFolder = args.operands.length > 2 || target.endsWith('/') || isFolder(call, target);
      for (const source of args.operands.slice(0, -1))
        call.move(source, intoFolder ? childOf(target, nameOf(source)) : target);
    },
  },
  'read-tree': {
    flags: '-m --reset -u -i -n --dry-run -v --trivial --aggressive --empty -q --quiet',
    options: { '--prefix': 'text', '--index-output': 'write' },
    does(git, args) {
      git.changes();
      if (args.has('--reset') && args.has('-u')) overwriteFrom(git, args.operands[0] ?? 'HEAD');
    },
  },
  'checkout-index': {
    flags: '-a --all -f --force -u --index -q --quiet -n --no-create',
    options: { '--prefix': 'write-tree' },
    does(git, args) {
      git.changes();
      if (args.has('-f --force') && !args.has('--prefix')) restore(git, args, args.operands, undefined);
    },
  },
};

function checkout(git: Git, args: Arguments): void {
  git.changes();
  const [first] = args.operands;
  const makesBranch = args.has('-b -B -d --detach -t --track');
  const revisions = args.beforeDashes ?? (first !== undefined && (makesBranch || !namesFiles(git, first)) ? 1 : 0);
  const paths = pathWords(git, args, revisions);
  const revision = revisions > 0 ? first : undefined;
  if (paths.length > 0 || args.has('-p --patch')) restore(git, args, paths, revision);
  else moveHead(git, args, revision, args.value('-b'), args.value('-B'));
}

/** Git takes a lone word for a revision if it can. */
function namesFiles(git: Git, word: string): boolean {
  if (word === '-' || word.startsWith(TOKEN)) return false;
  if (word.includes(SOME_PATH) || /^:|[*?[]/.test(word)) return true;
  const path = git.call.resolve(word);
  if (path === undefined) return !isKnown(word);
  if (isRevision(git, word)) return false;
  return git.call.facts.entry(path) !== undefined || Boolean(git.call.facts.trackedFiles(path)?.length);
}

function moveHead(git: Git, args: Arguments, target?: string, created?: string, reset?: string): void {
  if (args.has('-f --force --discard-changes')) overwriteFrom(git, target ?? 'HEAD');
  const made = created ?? reset;
  if (made !== undefined) {
    createBranch(git, made, target, reset !== undefined);
    switchTo(git, made);
  } else if (args.has('-d --detach')) switchTo(git, undefined);
  else if (target === undefined || target === 'HEAD') return;
  else if (args.has('-t --track')) switchTo(git, target.replace(/^(refs\/)?(remotes\/)?[^/]+\//, ''));
  else switchTo(git, isBranch(git, target) ? target : undefined);
}

/** From the index if there is no `source`. */
function restore(git: Git, args: Arguments, words: string[], source: string | undefined): void {
  const paths = new Pathspec(git, words);
  if (source === undefined) {
    const takesSide = args.has('-2 -3 --ours --theirs');
    discardFiles(
      git,
      paths.unsaved(['modified']).filter((item) => !(takesSide && item.conflicted)),
    );
    return;
  }
  overwriteFrom(git, source, paths);
  if (source === 'HEAD') return;
  // Another revision's content is an edit like any other, and it is safe in that revision.
  for (const path of paths.named.filter((named) => named !== git.root)) {
    git.call.write(path, { how: 'edit', recursive: git.call.facts.entry(path)?.type === 'folder' });
    git.call.plan.saved(path, git.call.facts.entry(path)?.type === 'folder' ? TRACKED : [...TRACKED, 'untracked']);
  }
}

function reset(git: Git, args: Arguments): void {
  git.changes();
  const target = args.beforeDashes === 0 ? undefined : args.operands[0];
  const mode = args.given.findLast(({ name }) => /^--(soft|mixed|hard|merge|keep)$/.test(name))?.name;
  if (mode === '--hard') overwriteFrom(git, target ?? 'HEAD');
  if (mode === '--merge') discardFiles(git, new Pathspec(git, []).unsaved(['staged']));
  if (target === undefined || target === 'HEAD' || args.operands.length > 1 || git.root === undefined) return;
  if (mode === '--hard' || mode === '--merge' || mode === '--keep') dropCommits(git, [currentRef(git)], target);
  else if (!namesFiles(git, target) && countOnlyIn(git, [currentRef(git)], target) !== 0) {
    // The commits' content stays, but only in the working tree.
    git.call.plan.changed([{ path: git.root, state: 'modified', folder: true }]);
  }
}

function clean(git: Git, args: Arguments): void {
  if (args.has('-n --dry-run')) return;
  git.changes();
  const states: Unsaved['state'][] = args.has('-X')
    ? ['ignored']
    : args.has('-x')
      ? ['untracked', 'ignored']
      : ['untracked'];
  const paths = new Pathspec(git, args.operands, git.folder);
  const patterns = args.values('-e');
  // With -X a pattern adds to what is removed, and so does one that starts with `!`.
  if (patterns.some((pattern) => args.has('-X') !== pattern.startsWith('!') || !isKnown(pattern)))
    states.push('untracked', 'ignored');
  const spared = args.has('-X') || patterns.some((pattern) => pattern.startsWith('!')) ? [] : patterns;
  const matchers = spared.map((glob) => new Minimatch(glob, { dot: true, nobrace: true, noext: true }));
  const isSpared = ({ path }: Unsaved): boolean =>
    below(path, git.root ?? '/')
      .split('/')
      .some((name, at, names) => matchers.some((glob) => glob.match(at < names.length - 1 ? `${name}/` : name)));
  const lost = paths.unsaved(states).filter((item) => !isSpared(item));

  const removesRepositories = args.given.filter(({ name }) => name === '-f' || name === '--force').length > 1;
  const nested = removesRepositories ? paths.unsaved([...TRACKED, ...states], true) : [];
  discardFiles(git, [...lost, ...nested.filter((item) => git.call.facts.repositoryOf(item.path) !== git.root)]);
}

function remove(git: Git, args: Arguments): void {
  if (args.has('-n --dry-run')) return;
  git.changes();
  const words = pathWords(git, args);
  if (args.has('--cached') || words.length === 0) return;
  const { call } = git;
  const paths = new Pathspec(git, words);
  // Unless it is forced, git refuses to remove a file that has changes. It never removes an untracked one.
  if (args.has('-f --force')) discardFiles(git, paths.unsaved(TRACKED, true));
  for (const path of paths.named.filter((named) => named !== git.root)) {
    const leavesSome = call.facts.unsaved(path).length > 0;
    if (leavesSome) call.write(path, { how: 'metadata', inGit: true, recursive: args.has('-r') });
    else call.remove(path, { recursive: args.has('-r') });
  }
}
