/** Notes questions and modes in the output channel. Commands stay out of it: people paste logs into bug reports. */
import * as vscode from 'vscode';
import type { Controls } from '../../gate/controls';
import { visible } from '../../model/visible';
import type { Log } from '../log';
import { describeMode } from '../modes';
import { onNewQuestions } from './arrivals';

export function logQuestions(controls: Controls, { channel }: Log): vscode.Disposable {
  let mode = 'Enforcing';
  const noteMode = (): void => {
    const { name } = describeMode(controls.mode());
    if (name !== mode) channel.info(`Mode: ${name}.`);
    mode = name;
  };
  noteMode();
  return vscode.Disposable.from(
    new vscode.Disposable(controls.onChange((topic) => topic === 'mode' && noteMode())),
    onNewQuestions(controls, (questions) => {
      for (const { actionId, asker, score, findings } of questions) {
        const rules = [...new Set(findings.map(({ rule }) => rule))].join(', ');
        channel.info(`Held action ${actionId} of ${visible(asker.name)}: score ${score}, ${rules}.`);
      }
    }),
  );
}
