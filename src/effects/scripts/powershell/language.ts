import { words } from '../../../model/words';
import { type Language, libraryOf } from '../core/library';
import { operate } from '../core/tree';
import { DATA } from '../core/value';
import { COMMANDS } from './commands';
import { DOTNET, HARMLESS_METHODS } from './dotnet';
import { OPERATORS } from './operators';
import { parsePowerShell } from './syntax/statements';

let language: Language | undefined;

export function powershell(): Language {
  language ??= {
    name: 'PowerShell',
    parse: (source) => ({ kind: 'yield', item: { value: operate('script', parsePowerShell(source)), spread: true } }),
    library: libraryOf(OPERATORS, COMMANDS, DOTNET),
    harmlessMethods: new Set(words(HARMLESS_METHODS)),
    isLoophole: () => false,
    isImplicit: () => false,
    constructorNames: [],
    hasPlainObjects: false,
    hasDynamicScope: true,
    // An earlier command in the same terminal may have set it.
    unassigned: (name) => (/^(\$|function:)/.test(name) ? DATA : undefined),
    moduleVariables: () => [],
  };
  return language;
}
