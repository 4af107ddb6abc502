/** Tells the actions whose effects are not all that they may do: those that run project code or unknown code. */
import { byName } from '../effects/programs/spellings';
import { TOOLCHAINS } from '../effects/programs/toolchains';
import type { Effect } from '../model/effect';
import { programName } from '../rules/patterns';

/** What these run can import the project's modules. */
const INTERPRETER = /^(python[\d.]*|pypy3?|node(js)?|ruby|php)$/;

let toolchains: Set<string> | undefined;

export function runsUnseenCode(effects: Effect[]): boolean {
  return effects.some(
    (effect) =>
      effect.kind === 'unknown' ||
      effect.origin.inProjectCode ||
      (effect.kind === 'run' && loadsCode(effect.argv[0] ?? '')),
  );
}

function loadsCode(program: string): boolean {
  toolchains ??= new Set(TOOLCHAINS.flatMap((family) => [...byName(family).keys()]));
  const name = programName(program);
  return (
    toolchains.has(name) || INTERPRETER.test(name) || (program.includes('/') && !/^\/(usr\/)?s?bin\//.test(program))
  );
}
