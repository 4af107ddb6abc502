/** Starts this window's gate, and keeps it told of the window's folders and focus. */
import * as vscode from 'vscode';
import { stateFolder } from '../host/scope';
import type { GateWindow } from '../server/face';
import { openWindow } from '../server/window';
import type { Log } from './log';
import { workspaceRoots } from './workspace';

export function openGate(context: vscode.ExtensionContext, log: Log): GateWindow {
  const gate = openWindow({
    packageRoot: context.extensionPath,
    env: { ...process.env },
    roots: workspaceRoots(),
    answerSeconds: () => vscode.workspace.getConfiguration('scopegate').get('answerSeconds', 0),
    isTrusted: () => vscode.workspace.isTrusted,
    onError: log.fault,
  });
  const { version } = context.extension.packageJSON;
  log.channel.info(`Scopegate ${version} is running. Its state is in ${stateFolder(process.env)}.`);
  return gate;
}

export function reportWindow(gate: GateWindow): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeWorkspaceFolders(() => gate.update({ roots: workspaceRoots() })),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && gate.update({ focused })),
  );
}
