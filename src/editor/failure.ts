/** Stands in for the whole interface while the gate cannot start, so that each part of it says why. */
import * as vscode from 'vscode';
import type { Log } from './log';
import { messagePage } from './panel/page';
import { PANEL_VIEW } from './panel/view';
import { showFailure } from './status-bar';
import { dropMissingShims } from './terminals';

export function standIn(context: vscode.ExtensionContext, log: Log, error: unknown): vscode.Disposable {
  log.tell(error);
  dropMissingShims(context.environmentVariableCollection);
  const contributed: { command: string }[] = context.extension.packageJSON.contributes.commands;
  const cause = error instanceof Error ? error.message : String(error);
  const html = messagePage(['Scopegate is not running.', cause, 'Once that is mended, reload the window.']);
  return vscode.Disposable.from(
    showFailure(),
    vscode.window.registerWebviewViewProvider(PANEL_VIEW, {
      resolveWebviewView: ({ webview }) => void Object.assign(webview, { html }),
    }),
    ...contributed
      .filter(({ command }) => command !== 'scopegate.showLog')
      .map(({ command }) => vscode.commands.registerCommand(command, () => log.tell(error))),
  );
}
