import { words } from '../../../model/words';
import { type Language, libraryOf } from '../core/library';
import { DATA, text, type Value } from '../core/value';
import { BUILTINS, HARMLESS_METHODS, OPERATORS } from './builtins';
import { FILES } from './files';
import { IMPORTS } from './imports';
import { MODULES, PURE_MEMBERS } from './modules';
import { parsePython } from './statements';

const HARMLESS_UNDERSCORES = /^(__(name|qualname|doc|version|file)__|_exit|_asdict|_replace|_fields)$/;
/** The attributes of frames, generators, coroutines and tracebacks. */
const INTERNALS = /^(f|gi|cr|ag|tb)_(frame|back|globals|locals|builtins|code|next)$/;

let language: Language | undefined;

export function python(): Language {
  language ??= {
    name: 'Python',
    parse: parsePython,
    library: libraryOf(OPERATORS, BUILTINS, FILES, PURE_MEMBERS, MODULES, IMPORTS),
    harmlessMethods: new Set(words(HARMLESS_METHODS)),
    isLoophole: (member) => (member.startsWith('_') && !HARMLESS_UNDERSCORES.test(member)) || INTERNALS.test(member),
    isImplicit: (method) => /^__\w+__$/.test(method) && method !== '__init__',
    constructorNames: ['__init__'],
    hasPlainObjects: false,
    moduleVariables: (_, { path, isMain }): [string, Value][] => [
      ['__name__', [text(isMain ? '__main__' : '(imported)')]],
      ['__file__', path ? [text(path)] : DATA],
      ['__doc__', DATA],
    ],
  };
  return language;
}
