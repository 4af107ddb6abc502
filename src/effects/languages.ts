/** Hands command text to the reader of its shell. */
import { runShell } from '../shell/interpreter';
import { derived } from '../shell/streams';
import { reportHiddenCode, reportSyntax } from '../shell/system';
import { isWild, type Stream } from '../shell/text';
import type { ShellOptions } from './call';
import type { ProgramCall } from './program-call';
import { readScript } from './scripts/core/reader';
import { powershell } from './scripts/powershell/language';
import { systemFor } from './shell-system';

/** `outermost`: the text is the action's own, and runs in the agent's shell. */
export function runText(call: ProgramCall, text: string, options: ShellOptions, outermost = false): Stream {
  const { shell = 'bash', args = [], scriptName = shell } = options;
  const { trace, command } = call;
  const { cwd, stdin, env, flows } = command;
  if (isWild(text)) reportHiddenCode(trace, flows);
  if (shell === 'powershell') return readScript(powershell(), call, { source: text, argv: args });
  if (shell === 'cmd' || shell === 'fish') {
    reportSyntax(trace, `Scopegate does not read ${shell}.`);
    return derived([stdin]);
  }
  const start = { cwd, stdin, env, args, name: scriptName, zsh: shell === 'zsh', outermost, options: options.options };
  return runShell(text, start, systemFor(trace));
}
