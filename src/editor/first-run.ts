/** The walkthrough, and its practice agent. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const NAME = 'Practice agent';
/** It leaves nothing behind, and `mkdir` fails on a folder that exists. */
const HARMLESS = 'mkdir ~/scopegate-practice && rmdir ~/scopegate-practice';
const WALKTHROUGH = 'scopegate.scopegate#start';
const WELCOMED = 'welcomed';
const MOST_TRIES = 24;
const BETWEEN_TRIES_MS = 250;
const START_MS = 30_000;

export async function showWalkthrough(): Promise<void> {
  await vscode.commands.executeCommand('workbench.action.openWalkthrough', WALKTHROUGH);
}

/** The editor opens a new extension's walkthrough itself only after some ways of installing. */
export async function welcomeOnce(memory: vscode.Memento): Promise<void> {
  if (memory.get(WELCOMED)) return;
  await memory.update(WELCOMED, true);
  for (let tries = 0; tries < MOST_TRIES && !(await isWalkthroughLoaded()); tries++) await sleep(BETWEEN_TRIES_MS);
  const isWanted = vscode.workspace.getConfiguration('workbench.welcomePage.walkthroughs').get('openOnInstall');
  if (isWanted) await showWalkthrough();
}

/**
 * The editor loads walkthroughs on first use, and in a new profile opens its own in the place of one that is not loaded
 * yet. Unticking a step starts the loading, and fails until it is done.
 */
function isWalkthroughLoaded(): Thenable<boolean> {
  return vscode.commands.executeCommand('welcome.markStepIncomplete', `${WALKTHROUGH}#coverage`).then(
    () => true,
    () => false,
  );
}

/** A real terminal that is marked as an agent's, so the command goes through the real gate. */
export async function runPracticeAgent(): Promise<void> {
  vscode.window.terminals.find(({ name }) => name === NAME)?.dispose();
  const env = { SCOPEGATE_AGENT: 'Practice' };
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
