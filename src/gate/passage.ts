/** The way of one action through the gate: judge, ask, check again, snapshot, release. */
import type { Action } from '../model/action';
import type { ActionDecided, ActionJudged } from '../model/event';
import type { Answer, Asker, Mode } from '../model/question';
import { ASK_FROM, DENY_FROM, type Finding, isFloor, verdictOf } from '../model/verdict';
import { finding } from '../rules/findings';
import { grantChoices } from '../rules/grants';
import type { Assessment } from './analyst';
import type { Denials } from './denials';
import type { Ending, Questions } from './questions';
import { type Refuser, reasonFor } from './reasons';
import type { Recording } from './recording';
import { taskAdditions } from './tasks';

export interface Attempt extends Pick<ActionJudged, 'source' | 'call'> {
  action: Action;
  asker: Asker;
  /** The process that runs it. Once that is gone, the action has ended. */
  shell?: number;
  /** When the caller must have its answer. */
  deadline: number;
  /** Aborted when the caller has gone. */
  gone: AbortSignal;
  /** What differs from an earlier release of the same action. */
  changes?: string[];
  /** The caller can run it in the sandbox instead. */
  confinable?: boolean;
  onHeld?(findings: Finding[]): void;
}

export type Outcome =
  | { released: true; id: string; byUser: boolean; confined: boolean; assessment: Assessment }
  | { released: false; reason: string };

/** What a passage uses of its gate. */
export interface Surroundings {
  workspace: string[];
  /** Judges afresh, with the grants, task and locks as they are now. */
  assess(since?: Assessment): Promise<Assessment>;
  mode(): Mode;
  recording: Recording;
  denials: Denials;
  /** There are none without a window. */
  questions?: Questions;
}

type Approval = Pick<ActionDecided, 'lasts' | 'grants' | 'confined'>;

/** In milliseconds. After a snapshot that took longer, an approved action's facts are checked once more. */
const SLOW_SNAPSHOT = 50;

const LASTS = {
  once: 'once',
  confined: 'once',
  'take-over': 'once',
  session: 'session',
  always: 'always',
  'add-to-task': 'task',
} as const;

export class Passage {
  private id = '';
  /** The user's last answer. */
  private approval?: Approval;
  /** That answer covers the action as it is now. */
  private approved = false;
  private changes?: string[];

  constructor(
    private readonly attempt: Attempt,
    private readonly gate: Surroundings,
  ) {
    this.changes = attempt.changes;
  }

  async run(): Promise<Outcome> {
    const { action, asker, source, call } = this.attempt;
    const { recording, questions } = this.gate;
    let now = await this.gate.assess();
    const { verdict } = now;
    this.id = recording.begin({ type: 'action', action, verdict, source, call, subagent: asker.subagent });
    let late = questions?.takeLateAnswer(asker, action);
    for (;;) {
      const mode = this.gate.mode();
      const stopping = stoppingIn(mode, now);
      if (mode.kind === 'halt') return this.refuse('deny-all', []);
      if (stopping.some(({ score }) => score >= DENY_FROM)) return this.refuse('rules', stopping);
      if (this.approved || stopping.length === 0) {
        const obstacle = await this.prepare(now, mode);
        if (!obstacle) return this.release(now, mode);
        now = obstacle;
        continue;
      }

      if (!questions) return this.refuse('no-window', stopping);
      const ending = late ?? (await this.ask(questions, now, stopping));
      late = undefined;
      if (ending.kind === 'moot') {
        now = await this.gate.assess();
        continue;
      }
      if (ending.kind !== 'answered') return this.refuse(ending.kind, stopping);
      if (ending.answer.kind === 'deny') return this.refuse('user', stopping, ending.answer.note);
      // An identical call that came another way may have got this answer.
      if (ending.answer.kind === 'confined' && !this.attempt.confinable) continue;
      this.approval = approvalOf(ending.answer, ending.seen);
      now = await this.recheck(ending.seen);
    }
  }

  /** The approval stands only if the world is as the user saw it. */
  private async recheck(seen: Assessment): Promise<Assessment> {
    const now = await this.gate.assess(seen);
    this.changes = differences(seen, now);
    this.approved = this.changes.length === 0;
    if (!this.approved) this.recordAgain(now, this.changes);
    return now;
  }

  /** Takes the snapshot. Gives a new assessment if the action cannot go ahead on this one after all. */
  private async prepare(now: Assessment, mode: Mode): Promise<Assessment | undefined> {
    const { findings, effects } = now.verdict;
    const started = Date.now();
    const problem = await this.gate.recording.snapshot(this.id, effects);
    if (this.approved) {
      const again = Date.now() - started > SLOW_SNAPSHOT ? await this.recheck(now) : now;
      return this.approved ? undefined : again;
    }
    if (!problem || mode.kind !== 'enforce') return undefined;
    const unsaved = { ...now, verdict: verdictOf([...findings, finding('no-snapshot', problem)], effects) };
    this.recordAgain(unsaved, [problem]);
    return unsaved;
  }

  private recordAgain({ verdict }: Assessment, differences: string[]): void {
    void this.gate.recording.add({ type: 'recheck', of: this.id, action: this.attempt.action, verdict, differences });
  }

  private async ask(questions: Questions, now: Assessment, findings: Finding[]): Promise<Ending> {
    const { action, asker, deadline, gone, onHeld } = this.attempt;
    const { workspace, denials, recording } = this.gate;
    const draft = {
      actionId: this.id,
      asker,
      action,
      workspace,
      score: now.verdict.score,
      findings,
      deadline,
      choices: grantChoices(now.verdict),
      taskAdditions: taskAdditions(findings, workspace),
      changes: this.changes?.length ? this.changes : undefined,
      anotherRoute: denials.describe(asker.session, action, findings),
      confinable: now.confinement === 'offered' || undefined,
      cannotConfine: now.cannotConfine,
      cannotUndo: await recording.cannotUndo(now.verdict.effects),
    };
    if (this.gate.mode().kind === 'halt') return { kind: 'deny-all' };
    onHeld?.(findings);
    const isMoot = async (): Promise<boolean> =>
      findings[0]?.rule !== 'no-snapshot' && stoppingIn(this.gate.mode(), await this.gate.assess()).length === 0;
    return questions.ask(draft, now, gone, isMoot);
  }

  private async release(assessment: Assessment, mode: Mode): Promise<Outcome> {
    if (this.attempt.gone.aborted) return this.refuse('withdrawn', []);
    const { decision, findings } = assessment.verdict;
    const waived = decision !== 'allow' && (mode.kind === 'watch' || mode.kind === 'pause') ? mode.kind : undefined;
    const unasked = waived ?? (findings.some(({ rule }) => rule === 'granted') ? 'grant' : 'rules');
    const by = this.approval ? 'user' : unasked;
    const confined = this.approval?.confined || assessment.confinement === 'automatic' || undefined;
    await this.gate.recording.add({
      type: 'decision',
      of: this.id,
      outcome: 'released',
      by,
      ...this.approval,
      confined,
    });
    return { released: true, id: this.id, byUser: by === 'user', confined: confined === true, assessment };
  }

  private async refuse(by: Refuser, findings: Finding[], note?: string): Promise<Outcome> {
    await this.gate.recording.add({ type: 'decision', of: this.id, outcome: 'refused', by, note });
    return { released: false, reason: reasonFor(by, findings, note) };
  }
}

/** Watching and pausing waive neither the administrator's rules nor the gate's own state, whose change would outlast them. */
function stoppingIn(mode: Mode, { verdict }: Assessment): Finding[] {
  const asking = verdict.findings.filter(({ score }) => score >= ASK_FROM);
  return mode.kind === 'enforce' ? asking : asking.filter((found) => isFloor(found) || found.rule === 'gate-tampering');
}

function approvalOf(answer: Exclude<Answer, { kind: 'deny' }>, { verdict }: Assessment): Approval {
  const saves = answer.kind === 'session' || answer.kind === 'always';
  const grants = saves ? grantChoices(verdict)[answer.choice ?? 0]?.map(({ key }) => key) : undefined;
  return { lasts: LASTS[answer.kind], grants, confined: answer.kind === 'confined' };
}

/** A fact that has changed, or else a finding that the user did not see: a grant may have been revoked, or a task set. */
export function differences(seen: Assessment, now: Assessment): string[] {
  if (now.changes.length > 0) return now.changes;
  const shown = new Set(seen.verdict.findings.map(({ message }) => message));
  const unseen = now.verdict.findings.filter(({ score, message }) => score >= ASK_FROM && !shown.has(message));
  return unseen.map(({ message }) => `New since the question: ${message}`);
}
