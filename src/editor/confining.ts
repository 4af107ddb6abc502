/** Hands the opt-in setting to the gate, which keeps it where hooks find it with no window open. */
import * as vscode from 'vscode';
import type { Controls } from '../gate/controls';
import type { Log } from './log';

const SETTING = 'scopegate.confineAutomatically';

export function followConfineSetting(controls: Controls, log: Log): vscode.Disposable {
  const follow = (): void => {
    try {
      controls.setConfining(vscode.workspace.getConfiguration().get(SETTING) === true);
    } catch (error) {
      log.tell(error);
    }
  };
  follow();
  return vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && follow());
}
