/** Hands the opt-in settings to the gate, which keeps them where hooks find them with no window open. */
import * as vscode from 'vscode';
import type { Controls } from '../gate/controls';
import type { Log } from './log';

export const SKIP_PROMPTS = 'scopegate.skipAgentPrompts';
const CONFINE = 'scopegate.confineAutomatically';

/** Their scope is `machine`, so the editor never takes them from a workspace. */
export function isOn(setting: string): boolean {
  return vscode.workspace.getConfiguration().get(setting) === true;
}

export function followSettings(controls: Controls, log: Log): vscode.Disposable {
  const follow = (setting: string, tellGate: (on: boolean) => void): vscode.Disposable => {
    const update = (): void => {
      try {
        tellGate(isOn(setting));
      } catch (error) {
        log.tell(error);
      }
    };
    update();
    return vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(setting) && update());
  };
  return vscode.Disposable.from(
    follow(SKIP_PROMPTS, (on) => controls.setSkippingPrompts(on)),
    follow(CONFINE, (on) => controls.setConfining(on)),
  );
}
