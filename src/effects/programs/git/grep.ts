/** `git grep`, which matters where it would print lines of a secret file. */
import type { Stream } from '../../../shell/text';
import { patternsAndPaths, search } from '../files/searching';
import type { Arguments } from '../program';
import type { Git, GitCommand } from './git';
import { Pathspec } from './pathspec';

const NAMES = '-l --files-with-matches --name-only -L --files-without-match';
const CONTEXT = '-A -NUM -p --show-function -W --function-context';

export const GREP: GitCommand = {
  flags: `${NAMES} -c --count -q --quiet -i --ignore-case -v --invert-match -E --extended-regexp -F --fixed-strings -G
    --basic-regexp -P --perl-regexp -w --word-regexp -n --line-number --column -h -H -I -a --text -o --only-matching -r
    --recursive -z --null --cached --untracked --no-index --exclude-standard --recurse-submodules --textconv --full-name
    --color --break --heading --all-match --and --or --not -NUM -p --show-function -W --function-context`,
  options: {
    '-e --regexp': 'text',
    '-f --file': 'text',
    '-A -B -C --after-context --before-context --context': 'text',
    '-m --max-count --max-depth --threads': 'text',
  },
  optional: { '-O --open-files-in-pager': 'unknown' },
  inert: true,
  does: grep,
};

function grep(git: Git, args: Arguments): Stream {
  const { patterns, paths } = patternsAndPaths(git.call, args);
  const afterDashes = args.operands.length - (args.beforeDashes ?? 0);
  const words = paths.slice(Math.max(0, paths.length - afterDashes));
  const exists = (path: string): boolean => git.call.facts.entry(path) !== undefined;
  const bases = new Pathspec(git, words, git.folder).bases;
  // With no `--`, a word that is not on the disk is a revision.
  const searched = args.beforeDashes !== undefined || bases.some(exists) ? bases : [];
  const seesIgnored = args.has('--no-exclude-standard') || (args.has('--no-index') && !args.has('--exclude-standard'));
  return search(git.call, {
    patterns,
    paths: searched,
    dialect: args.has('-F --fixed-strings')
      ? 'fixed'
      : args.has('-P --perl-regexp')
        ? 'perl'
        : args.has('-E --extended-regexp')
          ? 'extended'
          : 'basic',
    recursive: true,
    filter: { skipsIgnored: !seesIgnored },
    ignoreCase: args.has('-i --ignore-case'),
    inverts: args.has('-v --invert-match --not'),
    isOpaque: args.has(CONTEXT),
    output: args.has('-q --quiet')
      ? 'nothing'
      : args.has(NAMES)
        ? 'names'
        : args.has('-c --count')
          ? 'counts'
          : 'decorated',
    endsNamesWithNull: args.has('-z --null'),
  });
}
