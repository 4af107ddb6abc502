/** Subcommands that stage, commit, stash and combine work. */
import type { Unsaved } from '../../../model/facts';
import { childOf } from '../../../model/paths';
import { isWild } from '../../../shell/text';
import type { Arguments } from '../program';
import { readInput } from '../roles';
import { createBranch, isBranch, switchTo } from './branches';
import type { Git, GitCommand, GitCommands } from './git';
import { currentRef, noteCommit, noteKept, plannedCount, TRACKED } from './losses';
import { PATHSPEC_FILE, Pathspec, pathWords } from './pathspec';

/** A name of git's own, or else a program `git-merge-NAME`. */
export const STRATEGY = {
  '-s --strategy': (call, name) => {
    if (!/^(ort|recursive|resolve|octopus|ours|subtree)$/.test(name)) call.run([`git-merge-${name}`]);
  },
  '-X --strategy-option': 'text',
} satisfies GitCommand['options'];

/** Those of `merge`, which `pull` has too. */
export const MERGE_FLAGS = `-n --stat --summary --compact-summary --log --squash --commit -e --edit --ff --ff-only --signoff -v
  --verbose -q --quiet --progress --autostash --allow-unrelated-histories --verify-signatures --no-verify --verify`;
const RESUMING = '--continue --skip --abort --quit --rerere-autoupdate';
const PATCHING = '-3 --3way --ignore-space-change --ignore-whitespace --reject --allow-empty --binary -q --quiet';

export const COMMITS: GitCommands = {
  'add stage': {
    flags: `-n --dry-run -v --verbose -f --force -i --interactive -p --patch -e --edit -A --all -u --update --sparse
      -N --intent-to-add --refresh --ignore-errors --ignore-missing --ignore-removal --renormalize --pathspec-file-nul
      --no-warn-embedded-repo`,
    options: { '--chmod': 'text', ...PATHSPEC_FILE },
    does(git, args) {
      if (args.has('-n --dry-run')) return;
      git.changes();
      const states: Unsaved['state'][] = args.has('-u --update -p --patch') ? ['modified'] : ['modified', 'untracked'];
      const seesIgnored = git.root !== undefined && states.includes('untracked') && git.call.plan.ignoresLess(git.root);
      if (args.has('-f --force') || seesIgnored) states.push('ignored');
      const words = pathWords(git, args);
      const paths = new Pathspec(git, words);
      if (words.length === 0 && !args.has('-A --all -u --update -p --patch -i --interactive -e --edit')) return;
      stage(git, paths, states);
      if (!paths.isPlain || args.has('-N --intent-to-add -p --patch -i --interactive -e --edit --refresh')) return;
      for (const path of paths.named) git.call.plan.staged(path, states.includes('untracked'));
    },
  },
  'update-index': {
    open: true,
    options: { '--chmod --cacheinfo --index-version': 'text' },
    does(git, args) {
      git.changes();
      if (args.has('--add')) stage(git, new Pathspec(git, args.operands), ['modified', 'untracked', 'ignored']);
    },
  },
  commit: {
    flags: `-a --all -p --patch --interactive -n --no-verify --verify --amend -e --edit -s --signoff -q --quiet -v --verbose
      -i --include -o --only --allow-empty --allow-empty-message --dry-run --short --branch --porcelain --long -z --null
      --reset-author --status --no-post-rewrite --pathspec-file-nul`,
    optional: { '-S --gpg-sign': 'text', '-u --untracked-files': 'text' },
    options: {
      '-m --message': 'text',
      '-C --reuse-message -c --reedit-message --fixup --squash --author --date --cleanup --trailer': 'text',
      '-F --file -t --template': 'read',
      ...PATHSPEC_FILE,
    },
    does: commit,
  },
  merge: {
    flags: `${MERGE_FLAGS} ${RESUMING} --overwrite-ignore`,
    optional: { '-S --gpg-sign': 'text' },
    options: { ...STRATEGY, '-m --message --into-name --cleanup': 'text', '-F --file': 'read' },
    does(git, args) {
      git.changes();
      git.runsHooks(args);
      for (const revision of args.operands) noteKept(git, currentRef(git), revision);
    },
  },
  rebase: {
    flags: `${RESUMING} --no-verify --verify --root -i --interactive -f --force-rebase --ff -m --merge --apply -q --quiet -v
      --verbose -n --stat -k --keep-empty --keep-base --signoff --committer-date-is-author-date --reset-author-date --ignore-date
      --ignore-whitespace --edit-todo --show-current-patch --autosquash --autostash --update-refs --allow-empty-message
      --fork-point --reschedule-failed-exec --reapply-cherry-picks`,
    optional: { '-S --gpg-sign': 'text', '-r --rebase-merges': 'text' },
    options: { ...STRATEGY, '-x --exec': 'run', '--onto -C --whitespace --empty': 'text' },
    does(git, args) {
      git.changes();
      git.runsHooks(args);
      const branch = args.operands[args.has('--root') ? 0 : 1];
      if (branch !== undefined) switchTo(git, isBranch(git, branch) ? branch : undefined);
    },
  },
  'cherry-pick revert': {
    flags: `${RESUMING} -s --signoff -n --commit -e --edit -x -r --ff --allow-empty --allow-empty-message --empty --reference
      --keep-redundant-commits`,
    optional: { '-S --gpg-sign': 'text' },
    options: { '--strategy': STRATEGY['-s --strategy'], '-X --strategy-option -m --mainline --cleanup': 'text' },
    does: (git) => git.changes(),
  },
  stash: {
    flags: `-p --patch -S --staged -k --keep-index -u --include-untracked -a --all -q --quiet --index --pathspec-file-nul`,
    options: { '-m --message': 'text', ...PATHSPEC_FILE },
    does: stash,
  },
  apply: {
    flags: `${PATCHING} --check --stat --numstat --summary --apply --cached --unsafe-paths -R --reverse --index -N --intent-to-add
      --add --unidiff-zero --allow-overlap -v --verbose --inaccurate-eof --recount -z --ours --theirs --union`,
    options: {
      '-p': 'text',
      '--directory': 'text',
      '-C --include --exclude --whitespace': 'text',
      '--build-fake-ancestor': 'write',
    },
    does(git, args) {
      const onlyLooks = args.has('--check --stat --numstat --summary --cached') && !args.has('--apply');
      if (args.has('--unsafe-paths'))
        git.call.unknown('The patch may write outside the repository.', ['apply', '--unsafe-paths']);
      if (args.has('--cached')) git.changes();
      if (!onlyLooks) applyPatches(git, args);
    },
  },
  am: {
    flags: `${PATCHING} ${RESUMING} -n --no-verify --verify -r --resolved --show-current-patch -i --interactive -s --signoff -u
      --utf8 -k --keep --keep-non-patch --keep-cr -m --message-id -c --scissors --committer-date-is-author-date --ignore-date --empty`,
    optional: { '-S --gpg-sign': 'text' },
    options: { '-p': 'text', '--directory': 'text', '-C --include --exclude --whitespace --patch-format': 'text' },
    does(git, args) {
      git.runsHooks(args, '-n --no-verify');
      if (args.has('--abort --quit --continue --skip -r --resolved --show-current-patch')) git.changes();
      else applyPatches(git, args);
    },
  },
};

/** Content goes into the repository, from where a push would publish it. */
function stage(git: Git, paths: Pathspec, states: Unsaved['state'][]): void {
  const { call } = git;
  const found = paths.unsaved(states);
  for (const path of new Set([...found.map((item) => item.path), ...paths.named])) {
    const type = call.facts.entry(path)?.type;
    if (type === 'file') call.read(path, { purpose: 'stage' });
    else if (
      type === 'folder' &&
      found.some((item) => item.path === path && (item.unchecked || item.state === 'ignored'))
    ) {
      call.read(path, { purpose: 'stage', recursive: true, filter: { skipsIgnored: !states.includes('ignored') } });
    }
  }
}

function commit(git: Git, args: Arguments): void {
  if (args.has('--dry-run --short --porcelain --long')) return;
  git.changes();
  git.runsHooks(args, '-n --no-verify');
  const words = pathWords(git, args);
  const paths = new Pathspec(git, words);
  const takesFiles = words.length > 0 || args.has('-a --all');
  if (takesFiles) stage(git, paths, ['modified']);
  noteCommit(git);
  if (!paths.isPlain || args.has('-p --patch --interactive') || (args.has('-o --only') && !takesFiles)) return;
  for (const path of paths.named) git.call.plan.saved(path, takesFiles ? TRACKED : ['staged']);
}

function stash(git: Git, args: Arguments): void {
  const { call, root } = git;
  const isImplied = args.operands.length === 0 || args.beforeDashes === 0;
  const action = isImplied ? 'push' : args.operands[0];
  git.changes();
  if (root === undefined || action === 'create') return;
  if (action === 'push' || action === 'save')
    pushStash(git, args, action === 'save' ? [] : pathWords(git, args, isImplied ? 0 : 1));
  else if (action === 'store') countStashes(git, 1);
  else if (action === 'pop' || action === 'apply' || action === 'branch') {
    const entry = args.operands[action === 'branch' ? 2 : 1];
    const own = isTop(entry) ? call.plan.noted(git.noteKey('stashed')) : undefined;
    call.plan.changed(own ? JSON.parse(own) : [{ path: root, state: 'modified', folder: true }]);
    call.plan.note(git.noteKey('applied'), action === 'apply' && isTop(entry) ? 'top' : '');
    if (action !== 'apply') countStashes(git, -1);
    if (action === 'branch') {
      createBranch(git, args.operands[1] ?? '');
      switchTo(git, args.operands[1]);
    }
  } else if (action === 'drop') {
    const isInWorkingTree = isTop(args.operands[1]) && call.plan.noted(git.noteKey('applied')) === 'top';
    if (!isInWorkingTree) call.report({ kind: 'discard', of: 'stashes', repository: root, count: 1 });
    countStashes(git, -1);
    call.plan.note(git.noteKey('applied'), '');
  } else if (action === 'clear') {
    const count = (call.facts.stashCount(root) ?? 1) + plannedCount(git, 'stashes');
    if (count > 0) call.report({ kind: 'discard', of: 'stashes', repository: root, count });
  } else git.doesNotKnow('stash', action ?? '');
}

function isTop(entry: string | undefined): boolean {
  return entry === undefined || entry === '0' || entry === 'stash@{0}';
}

function countStashes(git: Git, change: number): void {
  git.call.plan.note(git.noteKey('stashes'), String(plannedCount(git, 'stashes') + change));
  git.call.plan.note(git.noteKey('stashed'), '');
}

function pushStash(git: Git, args: Arguments, words: string[]): void {
  const { plan } = git.call;
  countStashes(git, 1);
  plan.note(git.noteKey('applied'), '');
  if (args.has('-p --patch')) return;
  const states: Unsaved['state'][] = args.has('-S --staged') ? ['staged'] : [...TRACKED];
  if (args.has('-u --include-untracked -a --all')) states.push('untracked');
  if (args.has('-a --all')) states.push('ignored');
  const paths = new Pathspec(git, words);
  const stashed = paths.unsaved(states);
  // With nothing to stash, no entry is made, and the top one is still someone else's.
  if (stashed.length > 0) plan.note(git.noteKey('stashed'), JSON.stringify(stashed));
  if (words.some(isWild)) return;
  for (const item of stashed) if (!item.unchecked) plan.saved(item.path, [item.state]);
}

const PATCHED_FILE = /^(?:(?:---|\+\+\+) ([^\t\n]+)|(?:rename|copy) (?:from|to) (.+)|diff --git (\S+) \S+$)/gm;

function applyPatches(git: Git, args: Arguments): void {
  const { call } = git;
  git.changes();
  const base = childOf(git.root ?? '.', args.value('--directory') ?? '.');
  const strip = Number(args.value('-p') ?? 1);
  for (const file of args.operands.length > 0 ? args.operands : ['-']) {
    const input = readInput(call, file, { purpose: 'load' });
    const path = file === '-' ? undefined : call.resolve(file);
    if (path !== undefined && !path.startsWith('/dev/') && !call.facts.entry(path)) continue;
    // Like a cherry-pick, it only brings back what the repository holds.
    if (input.ownDiff && !args.has('-p --directory -R --reverse')) {
      call.write(base, { how: 'edit', recursive: true, filter: { skipsHidden: true, skipsIgnored: true } });
      continue;
    }
    // Only names are taken from it, so it may be a file whose text is not followed elsewhere.
    const text = isWild(input.text) && path !== undefined ? (call.facts.text(path) ?? input.text) : input.text;
    const headers = [...text.matchAll(PATCHED_FILE)];
    const names = headers.flatMap(([, marked, moved, first]) => {
      const name = (marked ?? first)?.trim();
      return name === '/dev/null' ? [] : [moved ?? name?.split('/').slice(strip).join('/') ?? ''];
    });
    // A quoted name may hold escapes.
    if (isWild(text) || headers.some(([line]) => line.includes('"')))
      call.write(base, { how: 'edit', recursive: true, filter: { excludeFolders: ['.git'] } });
    else for (const name of new Set(names.filter(Boolean))) call.write(childOf(base, name), { how: 'edit' });
  }
}
