/** Python's ways to name, list, read and change files. */

import { posix } from 'node:path';
import { FRESH, isKnown, SOME_PATH, UNKNOWN } from '../../../shell/text';
import { replaceEach } from '../core/common';
import { constant, first, gives, itself, LOOKS, type Model, type Table } from '../core/library';
import { expandGlob, listed, listFolder, listOf } from '../core/listing';
import type { Reader } from '../core/reader';
import type { Site } from '../core/site';
import { absolutePath, appendPaths, combine, home, ifKnown, ifShaped, normalise, segments, temp } from '../core/texts';
import {
  BOOLEAN,
  builtin,
  DATA,
  data,
  join,
  knownText,
  mayBe,
  NONE,
  NUMBER,
  sourcesOf,
  text,
  textsOf,
  type Value,
} from '../core/value';

const MAX_WALKED_FOLDERS = 200;

/** As pathlib spells it: no `.` and no doubled or final slash, but `..` stays. */
function tidy(path: string): string {
  return (
    path
      .replace(/(?<=^|\/)\.(\/|$)/g, '')
      .replace(/(?<=.)\/+/g, '/')
      .replace(/(?<=.)\/$/, '') || '.'
  );
}

export function pathOf(site: Site, parts: Value[]): Value {
  return combine(site.reader, parts, (...texts) => tidy(appendPaths(...texts)), 'path');
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function folderName(path: string): string {
  const head = path.slice(0, path.lastIndexOf('/') + 1);
  return head.replace(/(?<=[^/])\/+$/, '');
}

function extension(path: string): string {
  return /^\.*[^.].*?(\.[^.]*)$/s.exec(baseName(path))?.[1] ?? '';
}

function withoutExtension(path: string): string {
  return path.slice(0, path.length - extension(path).length);
}

function pathPart(compute: (path: string) => string, type: 'string' | 'path' = 'string'): Table[string] {
  const ofPath = (reader: Reader, self: Value): Value => combine(reader, [self], ifShaped(compute), type);
  return {
    value: (reader, self) => (textsOf(self)[0]?.type === 'path' ? ofPath(reader, self) : data(sourcesOf(self))),
  };
}

function expandUser(site: Site, path: Value, type: 'string' | 'path'): Value {
  const expand = (word: string, folder = UNKNOWN): string =>
    /^~(\/|\\|$)/.test(word) ? folder + word.slice(1) : word.startsWith('~') ? UNKNOWN : word;
  return combine(site.reader, [path, home(site.reader)], expand, type);
}

function open(site: Site, path: Value, mode: Value): Value {
  const { world } = site;
  const modes = mode.length > 0 ? world.words(mode) : ['r'];
  const has = (letters: RegExp): boolean => modes.some((word) => letters.test(word) || !isKnown(word));
  const isStream =
    path.length > 0 &&
    path.every((atom) => atom.kind === 'text' && atom.type === 'number' && /^[012]$/.test(atom.text));
  if (isStream) return world.input();
  const content = has(/r|\+|^[^wax]*$/) ? world.read(path) : DATA;
  if (!has(/[wax+]/)) return content;
  world.write(path, { how: has(/[wx]/) ? 'replace' : has(/a/) ? 'append' : 'edit' });
  return builtin(
    '(file)',
    join(
      content,
      textsOf(path).map((atom) => text(atom.text, 'path')),
    ),
  );
}

/** Writes to a file that `open` returned. */
export function writeTo(site: Site, file: Value, content: Value): Value {
  const handles = file.filter((atom) => atom.kind === 'builtin' && atom.name === '(file)');
  const paths = handles.flatMap((atom) => (atom.kind === 'builtin' ? textsOf(atom.self ?? []) : []));
  if (paths.length > 0)
    site.world.write(
      paths.filter((atom) => atom.type === 'path'),
      { how: 'append', content },
    );
  if (handles.length < file.length || file.length === 0) site.world.print(content);
  site.reader.escapes.look(file);
  return NUMBER;
}

const glob: Model = (site) => {
  const options = { deep: mayBe(site.option('recursive')), dot: mayBe(site.option('include_hidden')) };
  const base = site.option('root_dir');
  const patterns = site.world.words(site.arg(0, 'pathname'));
  const folder = base.length > 0 ? knownText(base) : '';
  const paths = patterns.flatMap((pattern) =>
    folder === undefined ? [UNKNOWN] : expandGlob(site.reader, pattern, options, folder),
  );
  return listOf(site.reader, paths, UNKNOWN);
};

function pathGlob(prefix: string): Model {
  return (site) => {
    const patterns = site.name === 'iterdir' ? ['*'] : site.world.words(site.arg(0, 'pattern'));
    const paths = site.world
      .words(site.self)
      .flatMap((folder) =>
        patterns.flatMap((pattern) =>
          expandGlob(site.reader, prefix + pattern, { dot: true, deep: true }, folder).map((path) =>
            tidy(appendPaths(folder, path)),
          ),
        ),
      );
    return listOf(site.reader, paths, UNKNOWN, 'path');
  };
}

const walk: Model = (site) => {
  const rows = site.world.words(site.arg(0, 'top')).flatMap((top) => {
    const folders = new Map<string, [string[], string[]]>([['.', [[], []]]]);
    const entries = listFolder(site.reader, top, Number.POSITIVE_INFINITY);
    for (const { path, isFolder } of entries) if (isFolder) folders.set(path, [[], []]);
    for (const { path, isFolder } of entries) folders.get(posix.dirname(path))?.[isFolder ? 0 : 1].push(baseName(path));
    const isExact = folders.size <= MAX_WALKED_FOLDERS && !folders.has(SOME_PATH) && !mayBe(site.option('followlinks'));
    const listings = isExact ? [...folders] : [['.', [[SOME_PATH], [SOME_PATH]]] as const];
    return listings.flatMap(([path, names]) => {
      const folder = isExact
        ? [listed(path === '.' ? top : appendPaths(top, path))]
        : [listed(top), listed(appendPaths(top, SOME_PATH))];
      return site.list([folder, ...names.map((kind) => listOf(site.reader, [...kind], ''))]);
    });
  });
  return site.list([], rows);
};

/** A file or folder with a new name, in the temp folder or in `dir`. */
function temporary(site: Site, isFolder: boolean): Value {
  const affix = (position: number, name: string): Value => {
    const value = site.name.endsWith('File') ? site.option(name) : site.arg(position, name);
    return value.length > 0 ? value : [text('')];
  };
  const folder = site.name.endsWith('File') ? site.option('dir') : site.arg(2, 'dir');
  const parts = [folder.length > 0 ? folder : temp(site.reader), affix(1, 'prefix'), affix(0, 'suffix')];
  const path = combine(site.reader, parts, (dir, prefix, suffix) => `${dir}/${prefix}${FRESH}${suffix}`);
  if (isFolder) site.world.makeFolder(path);
  else site.world.write(path);
  return path;
}

const contentOf = (self: Value): Value => data(sourcesOf(self));
const source = (site: Site): Value => site.arg(0, 'src');
const destination = (site: Site): Value => site.arg(1, 'dst');

/** A model that takes a path first. One that is relative to an open folder cannot be placed. */
function onPath(act: (site: Site, path: Value) => void): Model {
  return (site) => act(site, site.option('dir_fd').length > 0 ? DATA : site.arg(0, 'path', 'name'));
}

export const FILES: Table = {
  'open io.open codecs.open gzip.open bz2.open lzma.open': (site) =>
    open(site, site.option('opener').length > 0 ? DATA : site.arg(0, 'file', 'filename'), site.arg(1, 'mode')),
  '(file)': { inert: true },
  '(file): write writelines': (site) => writeTo(site, builtin('(file)', site.self), site.arg(0)),
  '(file).truncate': gives(NUMBER),
  '(file).name': { value: (_, self) => textsOf(self).filter((atom) => atom.type === 'path') },
  '(file): read readline readlines': (site) => contentOf(site.self),

  'os: remove unlink rmdir removedirs': onPath((site, path) => site.world.remove(path)),
  'shutil.rmtree': onPath((site, path) => site.world.remove(path, true)),
  'os: mkdir makedirs': onPath((site, path) => site.world.makeFolder(path)),
  'os: chmod chown utime': onPath((site, path) => site.world.write(path, { how: 'metadata' })),
  'os.truncate': onPath((site, path) => site.world.write(path)),
  'os.chdir': onPath((site, path) => site.world.changeFolder(path)),
  'os: rename replace renames': (site) => site.world.transfer('move', source(site), destination(site)),
  'shutil.move': (site) => site.world.transfer('move', source(site), destination(site), true),
  'shutil: copy copy2 copyfile': (site) => site.world.transfer('copy', source(site), destination(site), true),
  'shutil.copytree': (site) => site.world.transfer('copy-tree', source(site), destination(site)),
  'os: symlink link': (site) => site.world.link(source(site), destination(site), site.name === 'os.link'),
  'os.getcwd': (site) => site.reader.variables.get(site.world.folder),
  'os.fspath': first,
  'os.listdir': (site) => {
    const folders = site.count === 0 ? ['.'] : site.world.words(site.arg(0));
    return listOf(
      site.reader,
      folders.flatMap((folder) => listFolder(site.reader, folder).map(({ path }) => path)),
      '',
    );
  },
  'os.walk': walk,
  'glob: glob iglob': glob,
  'os: stat lstat access readlink': LOOKS,
  'shutil: which disk_usage get_terminal_size ignore_patterns': LOOKS,
  'os.sep os.path.sep': constant([text('/')]),

  'os.path': {},
  'os.path.join': (site) => combine(site.reader, segments(site), appendPaths),
  'os.path.dirname': (site) => combine(site.reader, [site.arg(0)], ifShaped(folderName)),
  'os.path.basename': (site) => combine(site.reader, [site.arg(0)], ifShaped(baseName)),
  'os.path.split': (site) =>
    site.list([folderName, baseName].map((part) => combine(site.reader, [site.arg(0)], ifShaped(part)))),
  'os.path.splitext': (site) =>
    site.list([withoutExtension, extension].map((part) => combine(site.reader, [site.arg(0)], ifShaped(part)))),
  'os.path.normpath': (site) => combine(site.reader, [site.arg(0)], (path) => tidy(normalise(path))),
  'os.path.abspath': (site) => absolutePath(site, site.arg(0), 'string'),
  'os.path.realpath': (site) => absolutePath(site, site.arg(0), 'string', true),
  'os.path.relpath': (site) => {
    const start = site.arg(1, 'start');
    const ends = [start.length > 0 ? start : [text('.')], site.arg(0)].map((path) =>
      absolutePath(site, path, 'string'),
    );
    return combine(
      site.reader,
      ends,
      ifKnown((from = '', to = '') => posix.relative(from, to) || '.'),
    );
  },
  'os.path.expanduser': (site) => expandUser(site, site.arg(0), 'string'),
  'os.path.expandvars': (site) => {
    const pieces = knownText(site.arg(0))?.split(/\$\{(\w+)\}|\$(\w+)/);
    if (!pieces) return data(['secret:the environment']);
    const { members, world } = site.reader;
    const parts = pieces.flatMap((piece, at) =>
      piece === undefined ? [] : [at % 3 ? members.field(world.environment, piece) : [text(piece)]],
    );
    return combine(site.reader, parts, (...texts) => texts.join(''));
  },
  'os.path: exists lexists isfile isdir islink isabs samefile': gives(BOOLEAN),
  'os.path: getsize getmtime getctime getatime': gives(NUMBER),
  'os.path: commonpath commonprefix normcase': LOOKS,

  'pathlib: Path PurePath PosixPath PurePosixPath': (site) => pathOf(site, segments(site)),
  'pathlib.Path.home': (site) => pathOf(site, [home(site.reader)]),
  'pathlib.Path.cwd': (site) => pathOf(site, [site.reader.variables.get(site.world.folder)]),
  'text.parent': pathPart(posix.dirname, 'path'),
  'text.name': pathPart(baseName),
  'text.stem': pathPart((path) => withoutExtension(baseName(path))),
  'text.suffix': pathPart(extension),
  'text.parents': {
    value: (reader, self) => {
      const path = textsOf(self)[0]?.type === 'path' ? knownText(self) : undefined;
      if (path === undefined) return contentOf(self);
      const parents = [posix.dirname(path)];
      while (!['/', '.'].includes(parents.at(-1) as string)) parents.push(posix.dirname(parents.at(-1) as string));
      return [reader.variables.list(parents.map((parent) => [text(parent, 'path')]))];
    },
  },
  'text.joinpath': (site) => pathOf(site, [site.self, ...segments(site)]),
  'text.resolve': (site) => absolutePath(site, site.self, 'path', true),
  'text.absolute': (site) => pathOf(site, [site.reader.variables.get(site.world.folder), site.self]),
  'text.expanduser': (site) => expandUser(site, site.self, 'path'),
  'text.as_posix': itself,
  'text.with_suffix': (site) =>
    combine(
      site.reader,
      [site.self, site.arg(0)],
      ifShaped((path, suffix) => withoutExtension(path) + suffix),
      'path',
    ),
  'text.with_name': (site) =>
    combine(
      site.reader,
      [site.self, site.arg(0)],
      ifShaped((path, name = '') => appendPaths(folderName(path), name)),
      'path',
    ),
  'text.relative_to': (site) =>
    combine(
      site.reader,
      [site.self, site.arg(0)],
      ifKnown((path = '', base = '') =>
        path.startsWith(`${tidy(base)}/`) ? path.slice(tidy(base).length + 1) : undefined,
      ),
      'path',
    ),
  'text.open': (site) => open(site, site.self, site.arg(0, 'mode')),
  'text: read_text read_bytes': (site) => site.world.read(site.self),
  'text: write_text write_bytes': (site) => site.world.write(site.self, { content: site.arg(0, 'data') }),
  'text: unlink rmdir': (site) => site.world.remove(site.self),
  'text.mkdir': (site) => site.world.makeFolder(site.self),
  'text.touch': (site) => site.world.write(site.self, { how: 'create' }),
  'text.chmod': (site) => site.world.write(site.self, { how: 'metadata' }),
  'text.rename': (site) => site.world.transfer('move', site.self, site.arg(0, 'target')),
  'text: symlink_to hardlink_to': (site) =>
    site.world.link(site.arg(0, 'target'), site.self, site.name === 'hardlink_to'),
  // With one argument it is the path's method, which renames. With more it is the string's.
  'text.replace': (site) => {
    const renames = site.count === 1 || site.count === undefined || site.option('target').length > 0;
    if (renames) return site.world.transfer('move', site.self, site.arg(0, 'target'));
    return replaceEach(site);
  },
  'text.copy': (site) =>
    site.count === 0 && !site.given.named
      ? site.self
      : site.world.transfer('copy-tree', site.self, site.arg(0, 'target')),
  'text: glob iterdir': pathGlob(''),
  'text.rglob': pathGlob('**/'),

  'tempfile.gettempdir': (site) => temp(site.reader),
  'tempfile.mkdtemp': (site) => temporary(site, true),
  'tempfile.mkstemp': (site) => site.list([DATA, temporary(site, false)]),
  'tempfile.TemporaryDirectory': (site) =>
    temporary(site, true).map((atom) => (atom.kind === 'text' ? text(atom.text, 'data') : atom)),
  'tempfile: NamedTemporaryFile TemporaryFile': (site) => builtin('(file)', pathOf(site, [temporary(site, false)])),
  'text.cleanup': () => NONE,

  'zipfile.ZipFile tarfile.open': (site) => {
    const [path, mode] = [site.arg(0, 'file', 'name'), site.arg(1, 'mode')];
    if (mode.length > 0 && !knownText(mode)?.startsWith('r')) site.world.unknown('makes an archive');
    return builtin('(archive)', open(site, path, mode.length > 0 ? [text(knownText(mode)?.charAt(0) ?? UNKNOWN)] : []));
  },
  '(archive): namelist infolist getnames getmembers getinfo read open extractfile testzip close': LOOKS,
};
