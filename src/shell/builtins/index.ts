/** The builtins that read or change the shell's own state. `echo`, `kill` and their like are in the program tables. */
import type { Builtin } from './builtin';
import { CONTROL } from './control';
import { FOLDERS } from './folders';
import { INPUT } from './input';
import { SETTINGS } from './settings';
import { VARIABLES } from './variables';

const BUILTINS = new Map(
  [CONTROL, FOLDERS, INPUT, SETTINGS, VARIABLES]
    .flatMap((family) => Object.entries(family))
    .flatMap(([names, builtin]) => names.split(' ').map((name) => [name, builtin] as const)),
);

export function findBuiltin(name: string): Builtin | undefined {
  return BUILTINS.get(name);
}
