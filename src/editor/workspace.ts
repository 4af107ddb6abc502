/** The window's folders, and what a command was run on. */
import { join } from 'node:path';
import * as vscode from 'vscode';
import { realPath } from '../host/scope';
import { below, isWithin } from '../model/paths';

export function workspaceRoots(): string[] {
  return (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === 'file')
    .map(({ uri }) => uri.fsPath);
}

/** As the gate and history name them, with links resolved. */
export function realRoots(): string[] {
  return workspaceRoots().map(realPath);
}

/** Turns real paths back into the Explorer's, which may know the workspace through a link. */
export function asInExplorer(): (path: string) => string {
  const roots = workspaceRoots().map((shown) => ({ shown, real: realPath(shown) }));
  return (path) => {
    const root = roots.find(({ real }) => isWithin(path, real));
    return vscode.Uri.file(root ? join(root.shown, below(path, root.real)) : path).fsPath;
  };
}

/** What a command was run on: the Explorer's selection, or else the file being edited. An agent may pass anything. */
export function selectedFiles([clicked, selection]: unknown[]): vscode.Uri[] {
  const given =
    Array.isArray(selection) && selection.length > 0
      ? selection
      : [clicked ?? vscode.window.activeTextEditor?.document.uri];
  const files = given.filter((uri): uri is vscode.Uri => uri instanceof vscode.Uri && uri.scheme === 'file');
  if (files.length === 0) throw new Error('Choose a file or folder in the Explorer first.');
  return files;
}

export function selectedTerminal([clicked]: unknown[]): vscode.Terminal {
  const terminal = vscode.window.terminals.find((each) => each === clicked) ?? vscode.window.activeTerminal;
  if (!terminal) throw new Error('No terminal is open.');
  return terminal;
}
