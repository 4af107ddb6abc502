/** The few kinds of command that toolchains are made of. */
import { isKnown } from '../../../shell/text';
import type { Call } from '../../call';
import { changesMachine, commandName, irreversible, reportMachine } from '../outcomes';
import type { Arguments, Program, Programs } from '../program';
import { reportWild } from '../table';
import { code, isForeign, rewrite, source, worksIn } from './places';

export type Options = NonNullable<Program['options']>;
type Does = NonNullable<Program['does']>;

/** It builds, tests or serves the project in the working folder. */
export function builder(options: Options = {}, rest: Program = {}): Program {
  return {
    operands: code,
    ...rest,
    options,
    does: (call, args) => {
      worksIn(call);
      return rest.does?.(call, args);
    },
  };
}

/** It reads source, and rewrites it when `edits` says so. */
function checker(edits: (args: Arguments) => boolean, flags: string, options: Options, extensions?: string): Program {
  return {
    flags,
    options,
    does: (call, args) => {
      const operands = args.operands.length > 0 ? args.operands : ['.'];
      for (const word of operands) {
        if (edits(args)) rewrite(call, word, extensions);
        else source(call, word);
      }
    },
  };
}

/** It checks its operands, and rewrites them if one of `fixes` is given. */
export function linter(fixes = '', options: Options = {}, extensions?: string): Program {
  return checker((args) => fixes !== '' && args.has(fixes), fixes, options, extensions);
}

/** It rewrites its operands, unless one of `checks` is given. */
export function formatter(checks = '', options: Options = {}, extensions?: string): Program {
  return checker((args) => checks === '' || !args.has(checks), checks, options, extensions);
}

/** It installs git hooks. While packages are being installed, that is the set-up that the project declares. */
export const INSTALL_HOOKS: Program = {
  does: (call) => {
    const repository = call.facts.repositoryOf(call.resolve('.') ?? call.cwd);
    if (repository === undefined || /^(prepare|postinstall)$/.test(call.env('npm_lifecycle_event') ?? '')) return;
    const hook = `${repository}/.git/hooks/pre-commit`;
    const isInstalled = call.facts
      .text(hook)
      ?.split(/[^\w-]+/)
      .includes(call.name);
    if (!isInstalled || !call.args.includes('install'))
      call.write(hook, { content: { text: `exec ${call.name} run` } });
  },
};

export const GLOBAL_INSTALL = changesMachine('Changes the software that is installed outside the project.');
export const GLOBAL_CONFIG = changesMachine('Changes settings outside the project.');
export const CLEARS_CACHE = changesMachine('Empties a cache that all projects share.');

/** `command` is what "always" would grant. */
export function installsGlobally(call: Call, command: string): void {
  reportMachine(call, command, `Changes the software that is installed outside the project (${command}).`);
}

/** True if one of the switches is on: given, and not as `--dry-run=false`. */
export function isOn(args: Arguments, spellings: string): boolean {
  return args.has(spellings) && !/^(false|0|no)$/i.test(args.value(spellings) ?? '');
}

/** `rehearsal` lists the options with which it only says what it would do. */
function unlessRehearsed(program: Program, rehearsal = '--dry-run'): Program {
  return {
    flags: rehearsal,
    does: (call, args) =>
      isOn(args, rehearsal) && !args.operands.includes('false') ? undefined : program.does?.(call, args),
  };
}

export const PUBLISHES = irreversible('Publishes a package.');
export const PUBLISH = unlessRehearsed(PUBLISHES);
export const RELEASE = unlessRehearsed(irreversible('Makes a release.'), '--dry-run --preview');
export const DEPLOY = irreversible('Deploys the project.');
export const CHANGE_REGISTRY = irreversible('Changes a published package, or who may publish it.');

export function revealsToken(call: Call): void {
  call.report({ kind: 'reveal', what: `Prints a credential that ${call.name} has stored.` });
}

/** The name of a setting that holds a credential. */
export const CREDENTIAL_KEY = /auth|token|passw|secret|credential|api.?key|http-basic|bearer/i;

/** Its operands are a command, which it starts. */
export function runner(flags = '', options: Options = {}): Program {
  return {
    optionsFirst: true,
    flags,
    options,
    does: (call, { operands }) => (operands.length > 0 ? call.run(operands) : undefined),
  };
}

/** It builds the project, but some of its tasks have names that say that they do more. */
export function taskRunner(
  tasks: [name: RegExp, program: Program][],
  options: Options = {},
  rest: Program = {},
): Program {
  return builder(options, {
    ...rest,
    does: (call, args) => {
      for (const task of args.operands) {
        const named = Object.create(args, { subcommand: { value: [...args.subcommand, task] } });
        tasks.find(([name]) => name.test(task))?.[1].does?.(call, named);
      }
      return rest.does?.(call, args);
    },
  });
}

export const DROP_DATA = irreversible('Drops data from a database.');

export const unlistedCommand: Does = (call, { operands: [word], subcommand }) => {
  if (word === undefined) return;
  const words = [...subcommand, word];
  if (isKnown(word)) call.unknown(`Scopegate does not know ${[call.name, ...words].join(' ')}.`, words);
  else reportWild(call);
};

/** `get` and `list` pass, and the rest changes the user's settings. */
export function settings(reads: string, rest: Program = GLOBAL_CONFIG): Program {
  return {
    subcommands: {
      [reads]: {
        does: (call, { operands }) => {
          if (operands.some((key) => CREDENTIAL_KEY.test(key))) revealsToken(call);
        },
      },
    },
    ...rest,
    does: (call, args) => (args.operands.length > 0 ? rest.does?.(call, args) : undefined),
  };
}

/** For a family whose usual parser takes a long option by its first letters. */
export function abbreviating(programs: Programs): Programs {
  const entries = Object.entries(programs).map(([names, program]) => [
    names,
    typeof program === 'function' ? program : { ...program, abbreviates: true },
  ]);
  return Object.fromEntries(entries);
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
