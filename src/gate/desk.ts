/** Carries out what a person does to the gate. Only the editor's interface holds it. */
import { addAcceptedRules } from '../host/rules/edit';
import { WORKSPACE_RULES } from '../host/rules/load';
import { realPath } from '../host/scope';
import { childOf } from '../model/paths';
import type { Answer, LiveSession, Mode, Question, SavedGrant } from '../model/question';
import type { Task } from '../model/scope';
import { ruleForGrant } from '../rules/promote';
import type { Controls, Topic } from './controls';
import type { Gate } from './gate';
import { asGrant } from './grants';
import type { Questions } from './questions';
import { widened } from './tasks';

export interface Notifier {
  tell(topic: Topic): void;
  listen(listener: (topic: Topic) => void): () => void;
}

export class Desk implements Controls {
  private pauseEnd?: NodeJS.Timeout;

  constructor(
    private readonly gate: Gate,
    private readonly open: Questions,
    private readonly notifier: Notifier,
    private readonly takeOver: (terminal: number) => void,
  ) {
    notifier.listen((topic) => topic === 'mode' && this.followMode());
    this.followMode();
  }

  questions(): Question[] {
    return this.open.list();
  }

  answer(id: string, answer: Answer): boolean {
    const question = this.open.list().find((candidate) => candidate.id === id);
    if (!question || !this.apply(answer, question)) return false;
    if (answer.kind === 'deny') this.gate.denials.add(question);
    else this.gate.denials.forget(question);
    const pins = answer.kind === 'deny' ? [] : this.open.pinsOf(id);
    for (const pin of pins) this.gate.pins.save(pin);
    this.open.answer(id, answer);
    if (pins.length > 0) this.notifier.tell('grants');
    if (pins.length > 0 || ['session', 'always', 'add-to-task'].includes(answer.kind)) this.open.reconsider();
    return true;
  }

  mode(): Mode {
    return this.gate.settings.mode();
  }

  setMode(mode: Mode): void {
    // Even if the mode cannot be saved.
    if (mode.kind === 'halt') this.open.endAll('deny-all');
    this.gate.settings.setMode(mode);
    this.notifier.tell('mode');
  }

  setConfining(on: boolean): void {
    this.gate.settings.setConfining(on);
  }

  setSkippingPrompts(on: boolean): void {
    this.gate.settings.setSkippingPrompts(on);
  }

  grants(): SavedGrant[] {
    return [...this.gate.grants.list(), ...this.gate.pins.list().map(asGrant)];
  }

  revoke(id: string): void {
    const pin = this.gate.pins.list().find((candidate) => asGrant(candidate).id === id);
    if (pin) this.gate.pins.forget(pin);
    else this.gate.grants.revoke(id);
    this.notifier.tell('grants');
  }

  promote(id: string, workspace: string): string {
    const grant = this.grants().find((candidate) => candidate.id === id);
    if (!grant) throw new Error('That grant has been revoked.');
    const root = realPath(workspace);
    const rule = ruleForGrant(grant.key, root, this.gate.home);
    if (!rule) throw new Error(`A rules file has no way to allow ${grant.label}.`);
    const file = childOf(root, WORKSPACE_RULES);
    addAcceptedRules(this.gate.stateFolder, file, [rule]);
    this.revoke(id);
    return file;
  }

  sessions(): LiveSession[] {
    const listed = this.gate.sessions.live().filter(({ unlisted }) => !unlisted);
    return listed.map(({ id, agent, name, scope, lastActive, task, proposal }) => {
      return { id, agent, name, workspace: scope.roots, lastActive, task, proposal };
    });
  }

  setTask(id: string, task: Task | undefined): void {
    const session = this.gate.sessions.find(id);
    if (!session) throw new Error('That session has ended.');
    this.gate.sessions.update(id, () => ({ task, proposal: undefined }));
    void this.gate.recording(session).add({ type: 'task', task: task ?? null });
    this.notifier.tell('sessions');
  }

  dismissProposal(id: string): void {
    this.gate.sessions.update(id, () => ({ proposal: undefined }));
    this.notifier.tell('sessions');
  }

  locks(): string[] {
    return this.gate.settings.locks();
  }

  setLocked(path: string, locked: boolean): void {
    this.gate.settings.setLocked(realPath(path), locked);
    this.notifier.tell('locks');
  }

  onChange(listener: (topic: Topic) => void): () => void {
    return this.notifier.listen(listener);
  }

  /** Does what an answer does beyond this one action. False if the question does not offer it. */
  private apply(answer: Answer, question: Question): boolean {
    const { asker, choices, taskAdditions } = question;
    switch (answer.kind) {
      case 'session':
      case 'always': {
        const grants = choices[answer.choice ?? 0];
        if (!grants) return false;
        this.gate.grants.save(grants, answer, question);
        this.notifier.tell('grants');
        return true;
      }
      case 'add-to-task': {
        const task = this.gate.sessions.find(asker.session)?.task;
        if (task && taskAdditions) this.setTask(asker.session, widened(task, taskAdditions));
        return taskAdditions !== undefined;
      }
      case 'confined':
        return question.confinable === true;
      case 'take-over':
        if (asker.terminal !== undefined) this.takeOver(asker.terminal);
        return asker.terminal !== undefined;
      default:
        return answer.kind === 'once' || answer.kind === 'deny';
    }
  }

  /** Another window may have set it. */
  private followMode(): void {
    const mode = this.mode();
    clearTimeout(this.pauseEnd);
    if (mode.kind === 'halt') this.open.endAll('deny-all');
    if (mode.kind === 'watch' || mode.kind === 'pause') this.open.reconsider();
    if (mode.kind !== 'pause') return;
    this.pauseEnd = setTimeout(
      () => this.notifier.tell('mode'),
      Math.min(mode.until - Date.now() + 1, 3_600_000),
    ).unref();
  }
}
