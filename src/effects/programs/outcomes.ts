/** Ready-made entries for programs whose subcommand alone says what they do. */
import { SECRET, type Stream, showText, TOKEN, UNKNOWN } from '../../shell/text';
import type { Call } from '../call';
import type { Arguments, Program, Programs } from './program';

/** It only looks, whatever its arguments. */
export const LOOKS: Program = { open: true, inert: true };

/** Any number of lines, each a short name: hashes, branches, ids. */
export const SOME_TOKENS: Stream = { text: `${TOKEN}\n`, someLines: true };

export const DOWNLOAD: Stream = { text: UNKNOWN, downloaded: true };

/** A program, or a subcommand, that does nothing but hold subcommands. */
export function group(subcommands: Programs, options?: Program['options']): Program {
  return { open: true, options, subcommands };
}

/** `brew install` */
export function commandName(call: Call, args: Arguments): string {
  return showText([call.name, ...args.subcommand].join(' '));
}

export function reportIrreversible(call: Call, what: string): void {
  call.report({ kind: 'irreversible', what: showText(what) });
}

/** `program` is what "always" would grant. */
export function reportMachine(call: Call, program: string, what: string): void {
  call.report({ kind: 'machine', program: showText(program), what: showText(what) });
}

export function reportService(call: Call, target: string, what: string): void {
  call.report({ kind: 'remote', change: 'service', target: showText(target), what: showText(what) });
}

export function reportReveal(call: Call, what: string): Stream {
  call.report({ kind: 'reveal', what: showText(what) });
  return { text: `${SECRET}\n` };
}

export function reportUnknownValue(call: Call, what: string): void {
  call.report({ kind: 'unknown', cause: 'value', what: `${showText(what)} is only known when it runs.` });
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

const SHOWN_OPERANDS = 4;

function describe(what: string, call: Call, args: Arguments): string {
  const { operands } = args;
  const shown = operands.slice(0, SHOWN_OPERANDS).join(' ') + (operands.length > SHOWN_OPERANDS ? ' …' : '');
  if (!what.includes('{}')) return `${what.slice(0, -1)} (${commandName(call, args)}).`;
  return shown === ''
    ? `${what.replace(/ ?\{\}/, '').slice(0, -1)} (${commandName(call, args)}).`
    : what.replace('{}', () => shown);
}
