/** fd, which Debian calls fdfind. */
import { nameOf } from '../../../model/paths';
import { asLines, derived } from '../../../shell/streams';
import { isKnown, SOME_PATH, type Stream, UNKNOWN } from '../../../shell/text';
import type { Call } from '../../call';
import type { Arguments, Program, Programs } from '../program';
import { withAction } from '../spellings';
import { applyProgram, withArgs } from '../table';
import { folderPart } from './disk';
import { someOf } from './find';
import { type Candidate, findMatches, placeholderIn, type Selection } from './matches';
import { matcherFor, supersetOf } from './regex';
import { wildcardMatcher } from './wildcard';

const PLACEHOLDER = /\{(\/\/|\/\.|\/|\.|)\}/g;
const TYPES: Record<string, RegExp> = {
  file: /^(f|file|x|executable)$/,
  folder: /^(d|dir|directory)$/,
  link: /^(l|symlink)$/,
};

function nameMatcher(args: Arguments): (name: string) => boolean {
  const [pattern = ''] = args.operands;
  if (args.has('-p --full-path') || pattern === '') return () => true;
  if (args.has('-g --glob') && !args.has('--regex')) {
    return (!/[{/]/.test(pattern) && wildcardMatcher(pattern, true)) || (() => true);
  }
  const translation = supersetOf([pattern], args.has('-F --fixed-strings') ? 'fixed' : 'perl', { ignoreCase: true });
  return translation ? matcherFor(translation) : () => true;
}

function selectionOf(call: Call, args: Arguments, start: string): Selection {
  const matchesName = nameMatcher(args);
  const extensions = args.values('-e').map((extension) => `.${extension.replace(/^\./, '').toLowerCase()}`);
  const excluded = args.values('-E').flatMap((glob) => (glob.startsWith('!') ? [] : (wildcardMatcher(glob) ?? [])));
  const types = args.values('-t');
  const isEveryTypeKnown = types.every((type) => Object.values(TYPES).some((spelling) => spelling.test(type)));
  const isUnrestricted = args.has('-u --unrestricted');
  const skipsIgnored = !isUnrestricted && !args.given.some(({ name }) => /^(-I|--no-ignore)/.test(name));
  const isLeftOut = (path: string): boolean =>
    (nameOf(path).startsWith('.') && !isUnrestricted && !args.has('-H --hidden')) ||
    excluded.some((matches) => matches(nameOf(path)));
  const isIgnored = (path: string): boolean =>
    skipsIgnored &&
    !call.facts.isIgnored(call.resolve(start) ?? start) &&
    call.facts.isIgnored(call.resolve(path) ?? path);
  const depth = args.value('-d') ?? '';
  return {
    minDepth: 1,
    maxDepth: /^\d+$/.test(depth) ? Number(depth) : Infinity,
    follows: args.has('-L --follow') ? 'all' : 'start',
    test: ({ path, type }: Candidate) => {
      if (!isKnown(path)) return { matches: true };
      const name = nameOf(path);
      if (isLeftOut(path) || (type === 'folder' && name === 'node_modules' && isIgnored(path))) {
        return { matches: false, prunes: true };
      }
      const hasType =
        types.length === 0 || !isEveryTypeKnown || types.some((letter) => TYPES[type ?? '']?.test(letter));
      const hasExtension =
        extensions.length === 0 || extensions.some((end) => !isKnown(end) || name.toLowerCase().endsWith(end));
      return { matches: hasType && hasExtension && matchesName(name) };
    },
  };
}

function filled(word: string, path: string): string {
  const withoutExtension = (text: string): string => text.replace(/(?<=[^/])\.[^./]*$/, '');
  return word.replace(PLACEHOLDER, (_, kind: string) => {
    if (kind === '//') return path.endsWith(SOME_PATH) ? path : folderPart(path);
    const text = kind.startsWith('/') ? nameOf(path) : path;
    return kind.endsWith('.') ? withoutExtension(text) : text;
  });
}

function fd(call: Call, args: Arguments, commands: string[][]): Stream {
  const named = [...args.operands.slice(1), ...args.values('--search-path')];
  const starts = (named.length > 0 ? named : ['.']).map((start) =>
    args.has('-a --absolute-path') ? (call.resolve(start) ?? start) : start,
  );
  const find = (): Candidate[] => starts.flatMap((start) => findMatches(call, start, selectionOf(call, args, start)));
  if (commands.length === 0) {
    if (args.has('-l --list-details --format')) return { text: UNKNOWN };
    const shown = ({ path }: Candidate): string => (named.length > 0 ? path : path.replace(/^\.\/(?!-)/, ''));
    return derived([], () => asLines(find().map(shown), args.has('-0 --print0') ? '\0' : '\n'), true);
  }
  const found = find();
  const paths = (found.length > 0 ? found : starts.map(placeholderIn)).map(({ path }) => path);
  const printed = commands.flatMap(([option, ...words]) => {
    const template = words.some((word) => word.search(PLACEHOLDER) >= 0) ? words : [...words, '{}'];
    const argvFor = (batch: string[]): string[] =>
      template.flatMap((word) => (word.search(PLACEHOLDER) < 0 ? [word] : batch.map((path) => filled(word, path))));
    const batches = /^(-\w*X|--exec-batch)$/.test(option as string) ? [paths] : paths.map((path) => [path]);
    return batches.map((batch) => call.run(argvFor(batch)));
  });
  return someOf(printed);
}

const FD: Program = {
  flags: `-H --hidden -I --ignore --ignore-vcs --ignore-parent --require-git -u --unrestricted -s --case-sensitive -i
    --ignore-case -g --glob --regex -F --fixed-strings -a --absolute-path -l --list-details -L --follow -p --full-path -0
    --print0 -1 -q --quiet --prune --show-errors --one-file-system --strip-cwd-prefix --hyperlink -h -V`,
  options: {
    '-d --max-depth --maxdepth': 'text',
    '-e --extension': 'text',
    '-E --exclude': 'text',
    '-t --type': 'text',
    '--format': 'text',
    '--search-path': 'text',
    [`--min-depth --exact-depth -S --size --changed-within --changed-before --newer --older -o --owner -c --color -j
      --threads --max-results --and --batch-size`]: 'text',
    '--ignore-file': 'settings',
    '--base-directory': 'folder',
  },
};

export const FDS: Programs = {
  'fd fdfind': (call) => {
    const own: string[] = [];
    const commands: string[][] = [];
    let command: string[] | undefined;
    for (const word of call.args) {
      if (command && word === ';') command = undefined;
      else if (command) command.push(word);
      else if (/^(-[HIusigFaLp]*[xX]|--exec(-batch)?)$/.test(word)) {
        command = [word];
        commands.push(command);
        if (/^-\w\w/.test(word)) own.push(word.slice(0, -1));
      } else own.push(word);
    }
    return applyProgram(
      withAction(FD, (here, args) => fd(here, args, commands)),
      withArgs(call, own),
    );
  },
};
