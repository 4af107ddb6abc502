/** Starts this window's gate, and keeps it told of the window's folders and focus. */
import * as vscode from 'vscode';
import type { GateWindow, PlacedShims, WindowOptions } from '../server/face';
import { openWindow } from '../server/window';
import type { Log } from './log';
import { workspaceRoots } from './workspace';

export function openGate(
  context: vscode.ExtensionContext,
  env: NodeJS.ProcessEnv,
  shims: PlacedShims,
  log: Log,
): GateWindow {
  const options: WindowOptions = {
    packageRoot: context.extensionPath,
    env,
    roots: workspaceRoots(),
    answerSeconds: () => vscode.workspace.getConfiguration('scopegate').get('answerSeconds', 0),
    isTrusted: () => vscode.workspace.isTrusted,
    onError: log.fault,
  };
  return openWindow(options, shims);
}

export function reportWindow(gate: GateWindow): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeWorkspaceFolders(() => gate.update({ roots: workspaceRoots() })),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && gate.update({ focused })),
  );
}
