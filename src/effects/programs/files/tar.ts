/** tar, GNU's and BSD's. */
import { childOf, isAbsolute } from '../../../model/paths';
import { derived, linesOf } from '../../../shell/streams';
import { isKnown, SOME_PATH, type Stream } from '../../../shell/text';
import type { Call } from '../../call';
import { parseArguments } from '../options';
import type { Arguments, Program, Programs } from '../program';
import { readInput } from '../roles';
import { findOption } from '../spellings';
import { applyProgram, withArgs } from '../table';
import { linksOutOf } from './disk';
import { isNameGlob } from './searching';

/** Unpacks into a folder: the members that are named, or else anything. */
export function unpackInto(call: Call, folder: string, members: string[], archive: Stream): void {
  const content = derived([archive]);
  const isPlain = (member: string): boolean => isKnown(member) && !/[*?[]|(^|\/)\.\.(\/|$)/.test(member);
  const names = members.length > 0 && members.every(isPlain) ? members : [SOME_PATH];
  for (const name of names) call.write(childOf(folder, name.replace(/^\/+/, '')), { recursive: true, content });
}

/** Each `-C` holds for the names after it, and starts from the folder before. */
function placedNames(call: Call, args: Arguments): { folder: string; name?: string }[] {
  const placed: { folder: string; name?: string }[] = [];
  let folder = '.';
  const enter = (word: string): void => {
    folder = isAbsolute(word) || !isKnown(word.charAt(0)) ? word : childOf(folder, word);
  };
  let taken = 0;
  const takeOperands = (count: number): void => {
    for (; taken < count; taken++) placed.push({ folder, name: args.operands[taken] });
  };
  for (const { name, value, operandsBefore = 0 } of args.given) {
    if (value === undefined) continue;
    takeOperands(operandsBefore);
    if (name === '-C' || name === '--directory' || name === '--cd') enter(value);
    else if (name === '--add-file') placed.push({ folder, name: value });
    else if (name === '-T' || name === '--files-from') {
      const { text } = readInput(call, value);
      for (const line of args.has('--null') ? text.split('\0').filter(Boolean) : linesOf(text)) {
        if (line.startsWith('-')) call.unknown('tar is given options in a file.', [name]);
        placed.push({ folder, name: line });
      }
    }
  }
  takeOperands(args.operands.length);
  return [...placed, { folder }];
}

function pack(call: Call, args: Arguments): Stream {
  const excluded = args.has('--anchored --no-wildcards') ? [] : args.values('--exclude').filter(isNameGlob);
  const filter = { exclude: excluded, excludeFolders: args.has('--exclude-vcs') ? [...excluded, '.git'] : excluded };
  const inputs = placedNames(call, args).flatMap(({ folder, name }) => {
    if (name === undefined) return [];
    const here = call.in(folder);
    // To BSD's tar, `@name` is an archive whose members are taken.
    const words = [name, ...(name.startsWith('@') ? [name.slice(1)] : [])];
    if (args.has('-h --dereference -L')) words.push(...linksOutOf(here, name));
    const read = words.map((word) => here.read(word, { recursive: true, purpose: 'copy', filter }));
    if (args.has('--remove-files')) here.remove(name, { recursive: true });
    return read;
  });
  return derived(inputs);
}

function tar(call: Call, args: Arguments): Stream {
  const archive = args.value('-f') ?? call.env('TAPE') ?? '-';
  if (call.env('TAR_OPTIONS')) call.unknown('tar is given options in a variable.', ['TAR_OPTIONS']);
  const isRemote = /^[^/]{2,}:/.test(archive) && !args.has('--force-local');
  if (args.has('-c --create -r --append -u --update -A --catenate --concatenate')) {
    const content = pack(call, args);
    if (isRemote) call.connect(archive, 'send', [content]);
    if (archive === '-') return content;
    call.write(archive, { how: args.has('-c --create') ? 'replace' : 'append', content });
    return derived([]);
  }
  if (isRemote) call.connect(archive, 'shell');
  if (args.has('--delete')) call.write(archive, { how: 'edit' });
  const onlyLists = args.has('-t --list');
  const content = readInput(call, archive, onlyLists ? { purpose: 'measure' } : {});
  if (onlyLists || args.has('-O --to-stdout')) return derived([content]);
  const placed = placedNames(call, args);
  if (args.has('-d --diff --compare')) {
    for (const { folder } of placed) call.read(folder, { recursive: true, purpose: 'measure' });
  } else if (args.has('-x --extract --get')) {
    if (args.has('-P --absolute-names')) call.unknown('tar may unpack to any path that the archive names.', ['-P']);
    const members = placed.filter(({ name }) => name !== undefined);
    const keepsNames = !args.has('--strip-components --wildcards --no-anchored');
    for (const { folder, name } of members.length > 0 ? members : placed) {
      unpackInto(call, folder, keepsNames && name !== undefined ? [name] : [], content);
    }
  }
  return derived([content]);
}

const TAR: Program = {
  flags: `-c --create -x --extract --get -t --list -r --append -u --update -d --diff --compare --delete -A --catenate
    --concatenate -z --gzip --gunzip -j --bzip2 -J --xz -y -Z --compress --zstd --lzma --lzip --lzop --lz4 -a
    --auto-compress -v --verbose -p --preserve-permissions --same-permissions --same-owner --numeric-owner -o -m --touch
    -k --keep-old-files --skip-old-files --keep-newer-files --overwrite --overwrite-dir -U --unlink-first -O --to-stdout
    -P --absolute-names -h --dereference -L --hard-dereference --remove-files --exclude-vcs --exclude-vcs-ignores
    --exclude-caches --exclude-backups --wildcards --wildcards-match-slash --anchored --ignore-case --recursion --null
    --verbatim-files-from --one-file-system -S --sparse --totals --checkpoint --xattrs --acls --selinux -i --ignore-zeros
    --ignore-failed-read --force-local --full-time --utc --posix --atime-preserve --clamp-mtime --mac-metadata -W --verify
    --disable-copyfile --fflags -q --fast-read --occurrence -B --show-transformed-names`,
  options: {
    '-f --file': 'text',
    '-C --directory --cd': 'text',
    '-T --files-from': 'text',
    '--add-file': 'text',
    '--exclude': 'text',
    '--strip-components': 'text',
    [`--include --owner --group --mode --mtime --sort --format -b --blocking-factor -N --newer --newer-mtime --warning
      --pax-option --uid --gid --uname --gname --options --label -V`]: 'text',
    '--transform --xform': (call) => {
      if (parseArguments(call.args, TAR).has('-x --extract --get')) {
        call.unknown('tar renames what it unpacks.', ['--transform']);
      }
    },
    '-X --exclude-from': 'settings',
    '-g --listed-incremental --index-file': 'write',
    '-I --use-compress-program --to-command': 'run',
  },
  does: tar,
};

/** `tar czf out.tgz src`: the letters of a first word with no dash take their values from the words that follow. */
function withDashes([first, ...rest]: string[]): string[] {
  if (first === undefined || !/^[A-Za-z]+$/.test(first)) return first === undefined ? [] : [first, ...rest];
  const options = [...first].flatMap((letter) => {
    const takesValue = findOption([TAR], `-${letter}`)?.roles.length;
    return [`-${letter}`, ...(takesValue ? rest.splice(0, 1) : [])];
  });
  return [...options, ...rest];
}

export const TARS: Programs = {
  'tar gtar bsdtar': (call) => applyProgram(TAR, withArgs(call, withDashes(call.args))),
};
