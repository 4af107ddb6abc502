/** What holds for every entry of a toolchain's table, so that no entry has to say it. */

import type { Call } from '../../call';
import type { Arguments, Program, Programs } from '../program';
import { commandName } from '../reports';
import { unlistedCommand } from './kinds';
import { isForeign } from './places';

/** For a family whose usual parser takes a long option by its first letters. */
export function abbreviatingToolchain(programs: Programs): Programs {
  const entries = Object.entries(programs).map(([names, program]) => [
    names,
    typeof program === 'function' ? program : { ...program, abbreviates: true },
  ]);
  return toolchain(Object.fromEntries(entries));
}

/**
 * Completes a family's tables. Toolchains take options from plug-ins, so no list of them can be whole: an option that is
 * not listed passes, unless its value is a place outside the workspace.
 */
export function toolchain(programs: Programs, inherited?: string[]): Programs {
  const entries = Object.entries(programs).map(([names, program]) => [
    names,
    typeof program === 'function' ? program : complete(program, inherited),
  ]);
  return Object.fromEntries(entries);
}

function complete(program: Program, inherited: string[] | undefined): Program {
  const listed = [...(inherited ?? []), ...Object.keys({ ...program.options, ...program.optional })];
  const does = program.does ?? (program.subcommands && !program.operands ? unlistedCommand : undefined);
  return {
    open: true,
    style: inherited ? undefined : 'words',
    ...program,
    subcommands: program.subcommands && toolchain(program.subcommands, listed),
    does: (call, args) => {
      const own = program.optionsFirst ? call.args.slice(0, call.args.length - args.operands.length) : call.args;
      if (program.help !== false && onlyExplains(own, call.args)) return undefined;
      for (const word of own) checkUnlistedOption(call, word, listed, args);
      return does?.(call, args);
    },
  };
}

function onlyExplains(own: string[], all: string[]): boolean {
  const [before, last] = [own.at(-2) ?? '', own.at(-1)];
  if (all.length === 1 && /^(--?version|-V|-h)$/.test(all[0] ?? '')) return true;
  // After another option, `--help` could be its value.
  return last === '--help' && !before.startsWith('-') && !own.includes('--');
}

function checkUnlistedOption(call: Call, word: string, listed: string[], args: Arguments): void {
  const [, name, path] = /^(-[\w.:-]+?)(?:[=:]|(?<=^-\w))(?:[\w.-]+[=:])?((?:\/|\.\.(?:\/|$)).*)$/s.exec(word) ?? [];
  if (name === undefined || path === undefined || path.startsWith('//') || !isForeign(call, path)) return;
  const bare = name.replace(/^-+/, '');
  if (listed.some((key) => key.split(' ').some((spelling) => spelling.replace(/^-+/, '') === bare))) return;
  call.unknown(`${commandName(call, args)} ${name} names ${path}, outside the workspace.`, [...args.subcommand, name]);
}
