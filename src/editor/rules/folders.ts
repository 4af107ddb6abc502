/** What the commands about rules share: the folder that they are about, trust and progress. */
import * as vscode from 'vscode';
import { scopeFor } from '../../host/scope';
import { nameOf } from '../../model/paths';
import { showMenu } from '../menu';
import { inert } from '../text';
import { workspaceRoots } from '../workspace';

/** Each folder of a window has rules of its own, so with several the user chooses. */
export async function inFolder(run: (root: string) => Promise<void>): Promise<void> {
  const { roots } = scopeFor(workspaceRoots(), process.env);
  if (roots[0] === undefined) throw new Error('Open a project’s folder first.');
  if (roots.length === 1) return run(roots[0]);
  const choices = roots.map((root) => ({ label: inert(nameOf(root)), description: inert(root), run: () => run(root) }));
  return showMenu({ title: 'For which folder?', choices });
}

export function requireTrust(): void {
  if (!vscode.workspace.isTrusted)
    throw new Error('In Restricted Mode rules can only tighten. Trust this workspace first.');
}

export function withProgress<Result>(title: string, work: () => Promise<Result>): Thenable<Result> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title }, work);
}
