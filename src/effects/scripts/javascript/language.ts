import { words } from '../../../model/words';
import { type Language, libraryOf } from '../core/library';
import { FILES } from './files';
import { GLOBALS, HARMLESS_METHODS, OPERATORS } from './globals';
import { IMPORTS, moduleVariables } from './imports';
import { MODULES } from './modules';
import { parseJavaScript } from './parse';

let language: Language | undefined;

export function javascript(): Language {
  language ??= {
    name: 'JavaScript',
    parse: parseJavaScript,
    library: libraryOf(OPERATORS, GLOBALS, FILES, MODULES, IMPORTS),
    harmlessMethods: new Set(words(HARMLESS_METHODS)),
    isLoophole: (member) =>
      /^(constructor|prototype|caller|callee|__proto__|__(define|lookup)[GS]etter__|_handle)$/.test(member),
    isImplicit: (method) => /^(toString|valueOf|toJSON|then|next|return)$/.test(method),
    constructorNames: ['(fields)', '(constructor)'],
    hasPlainObjects: true,
    moduleVariables,
  };
  return language;
}
