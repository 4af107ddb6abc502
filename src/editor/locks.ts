/** Files and folders that no agent may change. */
import * as vscode from 'vscode';
import type { Controls } from '../gate/controls';
import { type Confirmation, confirm, showMenu } from './menu';
import { inert } from './text';
import { asInExplorer } from './workspace';

const lockedFiles = (controls: Controls): vscode.Uri[] => controls.locks().map((path) => vscode.Uri.file(path));

export function lock(controls: Controls, files: vscode.Uri[]): void {
  for (const file of files) controls.setLocked(file.fsPath, true);
}

export async function unlock(controls: Controls, files: vscode.Uri[]): Promise<void> {
  if (!(await confirm(unlocking(files), 'Keep Locked'))) return;
  for (const file of files) controls.setLocked(file.fsPath, false);
}

export async function manageLocks(controls: Controls): Promise<void> {
  const choices = lockedFiles(controls).map((file) => ({
    label: `$(lock) ${nameFor(file)}`,
    confirm: unlocking([file]),
    run: () => controls.setLocked(file.fsPath, false),
  }));
  if (choices.length > 0) return showMenu({ title: 'Locked against agents', hint: 'Choose one to unlock', choices });
  void vscode.window.showInformationMessage('Nothing is locked. Lock a file or folder from the Explorer’s menu.');
}

const nameFor = (file: vscode.Uri): string => inert(vscode.workspace.asRelativePath(file));

function unlocking(files: vscode.Uri[]): Confirmation {
  return { message: 'Let agents change this again?', detail: files.map(nameFor).join('\n'), button: 'Unlock' };
}

/** Badges locked files, and tells the Explorer's menu which ones offer "Unlock". */
export function showLocks(controls: Controls): vscode.Disposable {
  const changed = new vscode.EventEmitter<undefined>();
  let locked = new Set<string>();
  const update = (): void => {
    locked = new Set(controls.locks().map(asInExplorer()));
    void vscode.commands.executeCommand('setContext', 'scopegate.lockedPaths', [...locked]);
    changed.fire(undefined);
  };
  update();
  return vscode.Disposable.from(
    changed,
    new vscode.Disposable(controls.onChange((topic) => topic === 'locks' && update())),
    vscode.window.registerFileDecorationProvider({
      onDidChangeFileDecorations: changed.event,
      provideFileDecoration: (uri) =>
        locked.has(uri.fsPath) ? { badge: '⊘', tooltip: 'Locked against agents' } : undefined,
    }),
  );
}
