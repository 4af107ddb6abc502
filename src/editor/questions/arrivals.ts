import * as vscode from 'vscode';
import type { Controls } from '../../gate/controls';
import type { Question } from '../../model/question';

export function onNewQuestions(
  controls: Controls,
  listener: (arrived: [Question, ...Question[]]) => void,
): vscode.Disposable {
  let known = new Set<string>();
  const stopListening = controls.onChange((topic) => {
    if (topic !== 'questions') return;
    const questions = controls.questions();
    const [first, ...others] = questions.filter(({ id }) => !known.has(id));
    known = new Set(questions.map(({ id }) => id));
    if (first) listener([first, ...others]);
  });
  return new vscode.Disposable(stopListening);
}
