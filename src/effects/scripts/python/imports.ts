/** Finds what an `import` names: a file of the project, which is followed, or a module of the library. */

import { posix } from 'node:path';
import { childOf } from '../../../model/paths';
import { words } from '../../../model/words';
import { isKnown } from '../../../shell/text';
import type { Call } from '../../call';
import { moduleScopeOf } from '../core/evaluator';
import type { Table } from '../core/library';
import type { Reader } from '../core/reader';
import type { Site } from '../core/site';
import { builtin, DATA, joinAll, knownText, text, type Value } from '../core/value';
import { OTHER_MODULES, PURE_MODULES } from './modules';

const KNOWN = new Set([...Object.keys(PURE_MODULES), ...words(OTHER_MODULES)]);
/** These are loaded before any script runs, so no file can stand in for them. */
const PRELOADED = /^(sys|os|io|time|abc|codecs|stat|itertools)(\.|$)/;

function searchPath(reader: Reader): Value {
  return reader.singleton('sys.path', () => {
    const { call, folder } = reader.main;
    const added = call.env('PYTHONPATH')?.split(call.scope.platform === 'win32' ? ';' : ':') ?? [];
    return [reader.variables.list([folder, ...added].map((path) => [text(path || '.')]))];
  });
}

/** The file of a module, or the folder of a package. */
export interface Location {
  file?: string;
  folder?: string;
}

export function isLibraryModule(name: string): boolean {
  return KNOWN.has(name);
}

/** A project's own package is usually installed from its root or from src/. */
export function projectFolders(call: Call): string[] {
  return call.scope.roots.flatMap((root) => [root, childOf(root, 'src')]);
}

export function findModule(call: Call, folder: string, name: string): Location | undefined {
  const typeOf = (word: string): string | undefined => {
    const path = call.resolve(word);
    return path === undefined ? undefined : call.facts.entry(path)?.type;
  };
  const base = childOf(folder, name);
  if (typeOf(`${base}/__init__.py`) === 'file') return { file: call.resolve(`${base}/__init__.py`), folder: base };
  if (typeOf(`${base}.py`) === 'file') return { file: call.resolve(`${base}.py`) };
  // A plain folder is a package only if no installed module has its name.
  return typeOf(base) === 'folder' && !KNOWN.has(name) ? { folder: base } : undefined;
}

function load(reader: Reader, found: Location, rest: string[]): Value {
  const { variables, members } = reader;
  const module = found.file
    ? reader.importFile(found.file)
    : reader.singleton(`package ${found.folder}`, () => [variables.struct('module')]);
  const [name, ...below] = rest;
  if (name === undefined) return module;
  const child = found.folder === undefined ? undefined : findModule(reader.world.call, found.folder, name);
  if (!child) return unknownModule(reader, rest.join('.'));
  const structs = module.filter((atom) => atom.kind === 'struct');
  members.set(structs, name, load(reader, child, []));
  return load(reader, child, below);
}

function unknownModule(reader: Reader, name: string): Value {
  reader.world.unknown(`imports ${name}, which is not understood`);
  return builtin(name);
}

function locate(reader: Reader, dotted: string): { found: Location | undefined; rest: string[] }[] {
  const dots = /^\.*/.exec(dotted)?.[0].length ?? 0;
  const [first = '', ...rest] = dotted.slice(dots).split('.');
  if (dots > 0) {
    const folder = posix.join(reader.module.folder, '../'.repeat(dots - 1)).replace(/(?<=.)\/$/, '');
    const found = findModule(reader.world.call, posix.dirname(folder), posix.basename(folder));
    return [{ found, rest: first ? [first, ...rest] : [] }];
  }
  if (PRELOADED.test(dotted)) return [];
  const folders = reader.world.absolute(reader.members.elements(searchPath(reader)));
  if (!folders.every(isKnown)) reader.world.unknown('imports from a folder that is only known when it runs');
  const roots = KNOWN.has(first) ? [] : projectFolders(reader.world.call);
  const places = [...new Set([...folders.filter(isKnown), ...roots])].map((folder) =>
    findModule(reader.world.call, folder, first),
  );
  const files = places.filter((found) => found?.file);
  return (files.length > 0 ? files : places.filter((found) => found && rest.length > 0).slice(0, 1)).map((found) => ({
    found,
    rest,
  }));
}

function importModule(reader: Reader, dotted: string): Value {
  const local = locate(reader, dotted).map(({ found, rest }) =>
    found ? load(reader, found, rest) : unknownModule(reader, dotted),
  );
  if (local.length > 0) return joinAll(local);
  return KNOWN.has(dotted) ? reader.named(dotted) : unknownModule(reader, dotted);
}

/** `import a.b` binds `a`, which may be a plain folder. */
function importRoot(reader: Reader, dotted: string): Value {
  importModule(reader, dotted);
  const roots = locate(reader, dotted).flatMap(({ found }) => (found ? load(reader, found, []) : []));
  return roots.length > 0 ? roots : reader.named(dotted.split('.')[0] as string);
}

function importFrom(reader: Reader, from: string, name: string): Value {
  const dotted = from.endsWith('.') ? from + name : `${from}.${name}`;
  const isSubmodule = locate(reader, dotted).some(({ found, rest }) =>
    rest.reduce(
      (parent, part) => (parent?.folder ? findModule(reader.world.call, parent.folder, part) : undefined),
      found,
    ),
  );
  return isSubmodule ? importModule(reader, dotted) : reader.members.get(importModule(reader, from), name);
}

function importAll(site: Site): Value {
  const { reader } = site;
  const { scope } = reader.evaluator;
  const from = knownText(site.arg(0)) ?? '';
  for (const module of importModule(reader, from)) {
    if (module.kind !== 'struct' || !scope) reader.world.unknown(`imports every name of ${from}`);
    else {
      for (const [name, cell] of module.fields) {
        if (!name.startsWith('_'))
          reader.variables.perhaps(() =>
            reader.evaluator.bind({ kind: 'name', name }, cell.value, moduleScopeOf(scope)),
          );
      }
    }
  }
  return DATA;
}

const nameAt = (site: Site, position: number): string => knownText(site.arg(position)) ?? '';

export const IMPORTS: Table = {
  'sys.path': { value: searchPath },
  '(import)': (site) => importModule(site.reader, nameAt(site, 0)),
  '(import-root)': (site) => importRoot(site.reader, nameAt(site, 0)),
  '(from)': (site) => importFrom(site.reader, nameAt(site, 0), nameAt(site, 1)),
  '(import-all)': importAll,
  __import__: (site) =>
    site.count === 1 && !site.given.named && nameAt(site, 0)
      ? importRoot(site.reader, nameAt(site, 0))
      : unknownModule(site.reader, 'a module by a computed name'),
  'importlib.import_module': (site) =>
    site.count === 1 && /^\w/.test(nameAt(site, 0))
      ? importModule(site.reader, nameAt(site, 0))
      : unknownModule(site.reader, 'a module by a computed name'),
};
