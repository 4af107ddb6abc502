/** The options with which git's subcommands choose commits and show differences. */
import type { GitCommand } from './git';

const DIFF_FLAGS = `-p -u --patch -s --no-patch -W --function-context --raw --patch-with-raw --patch-with-stat --numstat
  --shortstat --dirstat --cumulative --dirstat-by-file --check --summary --name-only --name-status --stat --compact-summary
  --binary --full-index --color -z --abbrev --prefix --default-prefix --break-rewrites --find-renames -D --irreversible-delete
  --find-copies --find-copies-harder --renames --rename-empty --follow --minimal -w --ignore-all-space -b --ignore-space-change
  --ignore-space-at-eol --ignore-cr-at-eol --ignore-blank-lines --indent-heuristic --patience --histogram --word-diff
  --color-words --color-moved --relative -a --text -R --exit-code --quiet --ext-diff --textconv --ignore-submodules --submodule
  --ita-invisible-in-index --ita-visible-in-index --pickaxe-all --pickaxe-regex --no-index --cached --staged --merge-base
  --base --ours --theirs -c --cc --dd -m -r -t -q -v --combined-all-paths --remerge-diff --root --commit-id --always --stdin`;

const COMMIT_FLAGS = `-NUM --all --branches --tags --remotes --reflog --not --merges --min-parents --max-parents --first-parent
  --exclude-first-parent-only --all-match --invert-grep -i --regexp-ignore-case -E --extended-regexp -F --fixed-strings -P
  --perl-regexp --basic-regexp --cherry --cherry-mark --cherry-pick --left-only --right-only --left-right -g --walk-reflogs
  --merge --boundary --simplify-by-decoration --simplify-merges --full-history --dense --sparse --ancestry-path --show-pulls
  --remove-empty --date-order --author-date-order --topo-order --reverse --no-walk --do-walk --ignore-missing --bisect
  --single-worktree --alternate-refs --oneline --abbrev-commit --expand-tabs --notes --show-notes --show-signature --graph
  --relative-date --parents --children --show-linear-break --decorate --clear-decorations --source --mailmap --use-mailmap
  --full-diff --log-size --count --objects --object-names --header --commit-header --timestamp --disk-usage --missing
  --include-untracked --only-untracked --dual-color --creation-factor`;

export const DIFF_OPTIONS = {
  flags: `${DIFF_FLAGS} ${COMMIT_FLAGS}`,
  optional: { '-U --unified': 'text', '--format --pretty': 'text', '-M -C -B -X': 'text' },
  options: {
    '--output': 'write',
    '-O': 'settings',
    '-L': 'text',
    [`-S -G -I --ignore-matching-lines -l -n --max-count --skip --since --since-as-filter --after --until --before --author
      --committer --grep --grep-reflog --glob --exclude --date --encoding --decorate-refs --decorate-refs-exclude --filter
      --diff-filter --diff-merges --diff-algorithm --anchored --word-diff-regex --color-moved-ws --ws-error-highlight
      --stat-width --stat-name-width --stat-graph-width --stat-count --src-prefix --dst-prefix --line-prefix --find-object
      --inter-hunk-context --rotate-to --skip-to --output-indicator-new --output-indicator-old --output-indicator-context`]:
      'text',
  },
} satisfies GitCommand;

/** For a subcommand that has more of its own. Its own listing of an option wins. */
export function withDiffOptions(flags: string, options?: GitCommand['options']): GitCommand {
  const own = new Set(flags.split(/\s+/));
  const others = Object.entries(DIFF_OPTIONS.options).map(([names, role]) => [
    names
      .split(/\s+/)
      .filter((name) => !own.has(name))
      .join(' '),
    role,
  ]);
  return {
    ...DIFF_OPTIONS,
    flags: `${DIFF_OPTIONS.flags} ${flags}`,
    options: { ...Object.fromEntries(others), ...options },
  };
}
