/** Turns a call of an agent's tool into an action, by a table of that agent's tools. */
import type { Action, FileOperation, ShellName } from '../model/action';
import type { Payload } from './agent';

export type ToolReader = (input: Payload, cwd: string) => Action;

/** `harmless`: it changes nothing, and reveals no file's content. */
export type Tools = Record<string, ToolReader | 'harmless'>;

export function harmless(names: string): Tools {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, 'harmless']));
}

export function command(text: string, cwd: string, shell: ShellName = 'bash'): Action {
  return { kind: 'command', command: text, cwd, shell };
}

export function files(cwd: string, ...operations: FileOperation[]): Action {
  return { kind: 'file', cwd, files: operations };
}

export function skill(name: string, cwd: string): Action {
  return { kind: 'load', cwd, what: 'skill', name };
}

/** `mcpName` has two groups: the server and its tool. Undefined for a harmless tool. */
export function actionOf(tools: Tools, mcpName: RegExp, name: string, input: Payload, cwd: string): Action | undefined {
  const reader = Object.hasOwn(tools, name) ? tools[name] : undefined;
  if (reader) return reader === 'harmless' ? undefined : reader(input, cwd);
  const [, server, tool = name] = mcpName.exec(name) ?? [];
  return { kind: 'tool', cwd, server, tool, input };
}
