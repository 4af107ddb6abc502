/** The walkthrough, and its practice agent. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';

const NAME = 'Practice agent';
/** It leaves nothing behind, and `mkdir` fails on a folder that exists. */
const HARMLESS = 'mkdir ~/scopegate-practice && rmdir ~/scopegate-practice';
const START_MS = 30_000;

export function showWalkthrough(): Thenable<unknown> {
  return vscode.commands.executeCommand('workbench.action.openWalkthrough', 'scopegate.scopegate#start');
}

/** A real terminal that is marked as an agent's, so the command goes through the real gate. */
export async function runPracticeAgent(): Promise<void> {
  vscode.window.terminals.find(({ name }) => name === NAME)?.dispose();
  const env = { SCOPEGATE_AGENT: NAME };
  const terminal = vscode.window.createTerminal({ name: NAME, shellPath: gatedShell(), env, isTransient: true });
  terminal.show(true);
  (await integrationOf(terminal))?.executeCommand(HARMLESS);
}

function gatedShell(): string {
  if (process.platform !== 'win32') return process.platform === 'darwin' ? 'zsh' : 'bash';
  const gitBash = join(process.env.ProgramFiles ?? 'C:\\Program Files', 'Git', 'bin', 'bash.exe');
  if (existsSync(gitBash)) return gitBash;
  throw new Error('The practice agent needs Git Bash, which was not found.');
}

/** Nothing, if the terminal is closed first. */
function integrationOf(terminal: vscode.Terminal): Promise<vscode.TerminalShellIntegration | undefined> {
  const waits: vscode.Disposable[] = [];
  return new Promise<vscode.TerminalShellIntegration | undefined>((resolve, reject) => {
    const why = 'The practice agent’s terminal has no shell integration. Is terminal.integrated.shellIntegration off?';
    const timer = setTimeout(() => reject(new Error(why)), START_MS);
    waits.push(
      new vscode.Disposable(() => clearTimeout(timer)),
      vscode.window.onDidCloseTerminal((closed) => closed === terminal && resolve(undefined)),
      vscode.window.onDidChangeTerminalShellIntegration((event) => {
        if (event.terminal === terminal) resolve(event.shellIntegration);
      }),
    );
  }).finally(() => vscode.Disposable.from(...waits).dispose());
}
