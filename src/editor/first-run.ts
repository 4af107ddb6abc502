/** Opens the walkthrough. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const WALKTHROUGH = 'scopegate.scopegate#start';
const WELCOMED = 'welcomed';
const MOST_TRIES = 24;
const BETWEEN_TRIES_MS = 250;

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
