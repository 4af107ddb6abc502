/** Ready-made entries for programs whose subcommand alone says what they do. */

import { type Stream, TOKEN, UNKNOWN } from '../../shell/text';
import type { Call } from '../call';
import type { Arguments, Program, Programs } from './program';
import {
  commandName,
  reportIrreversible,
  reportMachine,
  reportReveal,
  reportService,
  reportUnknownCode,
} from './reports';

/** It only looks, whatever its arguments. */
export const LOOKS: Program = { open: true, inert: true };

/** Any number of lines, each a short name: hashes, branches, ids. */
export const SOME_TOKENS: Stream = { text: `${TOKEN}\n`, someLines: true };

export const DOWNLOAD: Stream = { text: UNKNOWN, downloaded: true };

/** A program, or a subcommand, that does nothing but hold subcommands. */
export function group(subcommands: Programs, options?: Program['options']): Program {
  return { open: true, options, subcommands };
}

/** In `what`, here and below, `{}` stands for the operands. */
export function irreversible(what: string, rest?: Program): Program {
  return { ...LOOKS, ...rest, does: (call, args) => reportIrreversible(call, describe(what, call, args)) };
}

/** Without `grant`, "always" covers the subcommand. */
export function changesMachine(what: string, rest?: Program & { grant?: string }): Program {
  return {
    ...LOOKS,
    ...rest,
    does: (call, args) => reportMachine(call, rest?.grant ?? commandName(call, args), describe(what, call, args)),
  };
}

export function changesService(what: string, rest?: Program): Program {
  return {
    ...LOOKS,
    ...rest,
    does: (call, args) => reportService(call, commandName(call, args), describe(what, call, args)),
  };
}

export function reveals(what: string, rest?: Program): Program {
  return { ...LOOKS, ...rest, does: (call, args) => reportReveal(call, describe(what, call, args)) };
}

export const SIGNS_IN = changesMachine('Changes which account this machine is signed in to.');
export const DEPLOYS = irreversible('Deploys, or changes what is deployed.');
export const DESTROYS = irreversible('Destroys deployed resources, with their data.');
export const DROPS_DATA = irreversible('Drops data from a database.');

/** It runs or builds the project in the working folder. */
export const WORKS_HERE: Program = { open: true, does: (call) => call.load('.') };

/** Its operands or its input are code in a language that has no reader. */
export const RUNS_GIVEN_CODE: Program = {
  does: (call) => reportUnknownCode(call, `Runs code that is given to ${call.name}.`),
};

const SHOWN_OPERANDS = 4;

function describe(what: string, call: Call, args: Arguments): string {
  const { operands } = args;
  const shown = operands.slice(0, SHOWN_OPERANDS).join(' ') + (operands.length > SHOWN_OPERANDS ? ' …' : '');
  if (!what.includes('{}')) return `${what.slice(0, -1)} (${commandName(call, args)}).`;
  return shown === ''
    ? `${what.replace(/ ?\{\}/, '').slice(0, -1)} (${commandName(call, args)}).`
    : what.replace('{}', () => shown);
}
