/** Hands command text to the reader of its shell. */
import { runShell } from '../shell/interpreter';
import { derived } from '../shell/streams';
import { reportHiddenCode, reportSyntax } from '../shell/system';
import { isWild, type Stream } from '../shell/text';
import type { ShellOptions } from './call';
import type { ProgramCall } from './program-call';
import { withProgramsNearby } from './scripts/cmd/programs';
import { cmdAsBash } from './scripts/cmd/statements';
import { readScript } from './scripts/core/reader';
import { Unreadable } from './scripts/core/tree';
import { withFishBuiltins } from './scripts/fish/builtins';
import { fishAsBash } from './scripts/fish/statements';
import { powershell } from './scripts/powershell/language';
import { systemFor } from './shell-system';

const CMD_OPTIONS = ['nocaseglob', 'dotglob'];

/** `outermost`: the text is the action's own, and runs in the agent's shell. */
export function runText(call: ProgramCall, text: string, options: ShellOptions, outermost = false): Stream {
  const { shell = 'bash', args = [], scriptName = shell } = options;
  const { trace, command } = call;
  const { cwd, stdin, env, flows } = command;
  if (isWild(text)) reportHiddenCode(trace, flows);
  if (shell === 'powershell') return readScript(powershell(), call, { source: text, argv: args });
  const start = { cwd, stdin, env, args, name: scriptName, zsh: shell === 'zsh', outermost, options: options.options };
  const system = systemFor(trace);
  if (shell !== 'fish' && shell !== 'cmd') return runShell(text, start, system);
  try {
    if (shell === 'cmd')
      return runShell(cmdAsBash(text, call), { ...start, options: CMD_OPTIONS }, withProgramsNearby(system));
    return runShell(fishAsBash(text), { ...start, options: ['globstar'] }, withFishBuiltins(system));
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    reportSyntax(trace, `This ${shell} text ${error.message}.`);
    return derived([stdin]);
  }
}
