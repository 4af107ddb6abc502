/** Every answer to a question, as a list that works from the keyboard. */
import * as vscode from 'vscode';
import type { Controls } from '../../gate/controls';
import { wideningText } from '../../model/narration';
import { type Answer, allowLabel, type Question } from '../../model/question';
import { type Choice, separator, showMenu } from '../menu';
import { inert } from '../text';
import { editsOf, showEdit } from './edit-diff';
import { consequences, fullText, headline } from './wording';

export const QUESTION_GONE = 'That question has already been answered, or its agent has gone.';

export interface Answering {
  controls: Controls;
  showDetails(question: Question): unknown;
}

export function answer(controls: Controls, question: Question, given: Answer): void {
  if (controls.answer(question.id, given)) return;
  void vscode.window.showInformationMessage(QUESTION_GONE);
}

/** Asks which one first, if there are several. */
export async function answerNext(answering: Answering): Promise<void> {
  const questions = answering.controls.questions();
  const [first, second] = questions;
  if (!first) return void vscode.window.setStatusBarMessage('No agent is waiting for an answer.', 4000);
  if (!second) return showAnswers(answering, first);
  const choices = questions.map((question) => ({
    label: headline(question),
    detail: consequences(question),
    run: () => showAnswers(answering, question),
  }));
  await showMenu({ title: 'Waiting questions', choices });
}

export async function showAnswers({ controls, showDetails }: Answering, question: Question): Promise<void> {
  const gone = new AbortController();
  const stopListening = controls.onChange(() => {
    if (!controls.questions().some(({ id }) => id === question.id)) gone.abort();
  });
  const diff = { label: '$(diff) Show the Edit', run: () => showEdit(question) };
  const choices: Choice[] = [
    { label: '$(info) Details', detail: consequences(question), run: () => showDetails(question) },
    ...(editsOf(question).length > 0 ? [diff] : []),
    ...(question.cannotConfine ? [noSandbox(question.cannotConfine)] : []),
    separator(''),
    { label: '$(circle-slash) Deny', run: () => answer(controls, question, { kind: 'deny' }) },
    { label: '$(comment) Deny with a Note…', run: () => denyWithNote(controls, question) },
    separator(''),
    ...approvals(question).map(({ icon, button, covers, given }) => ({
      label: `$(${icon}) ${button}`,
      description: covers,
      confirm: { message: covers ? `${button}: ${covers}?` : `${button}?`, detail: fullText(question), button },
      run: () => answer(controls, question, given),
    })),
  ];
  const menu = { title: headline(question), hint: 'Choose an answer', choices, signal: gone.signal };
  await showMenu(menu).finally(stopListening);
}

function noSandbox(why: string): Choice {
  const detail = inert(why);
  return { label: '$(shield) It Cannot Run Confined', detail, run: () => vscode.window.showInformationMessage(detail) };
}

interface Approval {
  icon: string;
  button: string;
  covers?: string;
  given: Answer;
}

function approvals(question: Question): Approval[] {
  const { choices, taskAdditions, asker, waiting, confinable } = question;
  const retry = waiting === 0 ? 'the agent has moved on, so this lets it try again' : undefined;
  const all: Approval[] = [{ icon: 'check', button: allowLabel(question), covers: retry, given: { kind: 'once' } }];
  if (confinable) {
    const covers = 'once, in a sandbox that keeps it to the workspace and to allowed hosts';
    all.unshift({ icon: 'shield', button: 'Run Confined', covers, given: { kind: 'confined' } });
  }
  if (taskAdditions) {
    const covers = inert(`let this session ${wideningText(taskAdditions)}`);
    all.push({ icon: 'target', button: 'Add to Task', covers, given: { kind: 'add-to-task' } });
  }
  choices.forEach((grants, choice) => {
    const covers = inert(grants.map((grant) => grant.label).join(' and '));
    const lasting: [string, string, Answer][] = [
      ['clock', 'Allow for This Session', { kind: 'session', choice }],
      ['type-hierarchy-sub', 'Allow for This Session and Its Subagents', { kind: 'session', choice, subagents: true }],
      ['repo', 'Always Allow in This Repository', { kind: 'always', choice }],
      ['globe', 'Always Allow Everywhere', { kind: 'always', choice, everywhere: true }],
    ];
    all.push(...lasting.map(([icon, button, given]) => ({ icon, button, covers, given })));
  });
  if (asker.terminal !== undefined) {
    const covers = 'run this, and stop gating its terminal';
    all.push({ icon: 'terminal', button: 'Take Over', covers, given: { kind: 'take-over' } });
  }
  return all;
}

async function denyWithNote(controls: Controls, question: Question): Promise<void> {
  const prompt = 'The agent receives your note with the refusal.';
  const options = { title: headline(question), prompt, placeHolder: 'What it should do instead', ignoreFocusOut: true };
  const note = await vscode.window.showInputBox(options);
  if (note !== undefined) answer(controls, question, { kind: 'deny', note: note.trim() || undefined });
}
