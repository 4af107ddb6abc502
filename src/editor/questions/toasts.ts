/** Puts each question in a notification, one at a time. */
import * as vscode from 'vscode';
import type { Log } from '../log';
import { type Answering, answer, showAnswers } from './answers';
import { showEdit } from './edit-diff';
import { summary, type WordedQuestion } from './wording';

/** The editor slides a warning away after this long, and does not say when it has. */
const ON_SHOW_MS = 12_000;
/** A click sooner than this was meant for whatever was there before, such as the second half of a double click. */
const TOO_SOON_MS = 400;
/** The editor takes a fourth notification within 800 ms for spam, and does not show it. */
const APART_MS = 400;

export class Toasts implements vscode.Disposable {
  private readonly announced = new Set<string>();
  private onShow?: { id: string; timer: NodeJS.Timeout };
  private resting?: NodeJS.Timeout;
  private readonly stopListening: () => void;

  constructor(
    private readonly answering: Answering,
    private readonly log: Log,
  ) {
    this.stopListening = answering.gate.onChange((topic) => topic === 'questions' && this.update());
    this.update();
  }

  dispose(): void {
    this.stopListening();
    clearTimeout(this.resting);
    this.vacate();
  }

  private update(): void {
    const { questions } = this.answering.gate.view;
    const open = new Set(questions.map(({ id }) => id));
    for (const id of this.announced) if (!open.has(id)) this.announced.delete(id);
    if (this.onShow && !open.has(this.onShow.id)) {
      this.vacate();
      // It was settled elsewhere. An extension cannot close one notification, so move them all to the bell.
      void vscode.commands.executeCommand('notifications.hideToasts').then(() => this.update());
      return;
    }
    const [next, ...later] = questions.filter(({ id }) => !this.announced.has(id));
    if (next && !this.onShow && !this.resting) this.show(next, later.length).catch(this.log.tell);
  }

  private vacate(): void {
    clearTimeout(this.onShow?.timer);
    this.onShow = undefined;
  }

  private async show(question: WordedQuestion, othersWaiting: number): Promise<void> {
    const { gate, showDetails } = this.answering;
    const shownAt = Date.now();
    const approve = async (kind: 'once' | 'confined'): Promise<void> => {
      if (Date.now() - shownAt < TOO_SOON_MS) this.announced.delete(question.id);
      else await answer(gate, question, { kind });
    };
    // "Deny" is first because a command and a key press the first button, and an agent can run commands.
    const buttons: Record<string, () => unknown> = {
      Deny: () => answer(gate, question, { kind: 'deny' }),
      ...(question.confinable && { 'Run Confined': () => approve('confined') }),
      [question.allowLabel]: () => approve('once'),
      Details: () => Promise.all([showDetails(question), question.hasEdits && showEdit(gate, question)]),
      'More…': () => showAnswers(this.answering, question),
    };
    this.announced.add(question.id);
    const timer = setTimeout(() => {
      this.vacate();
      this.update();
    }, ON_SHOW_MS);
    this.onShow = { id: question.id, timer };
    this.resting = setTimeout(() => {
      this.resting = undefined;
      this.update();
    }, APART_MS);

    const pressed = await vscode.window.showWarningMessage(summary(question, othersWaiting), ...Object.keys(buttons));
    if (this.onShow?.timer === timer) this.vacate();
    await buttons[pressed ?? '']?.();
    this.update();
  }
}
