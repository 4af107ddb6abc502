/** The way of one action through the gate: judge, ask, check again, snapshot, release. */
import { undoWarnings } from '../history/snapshot';
import type { Action } from '../model/action';
import type { ActionDecided, ActionJudged } from '../model/event';
import type { Answer, Asker, Mode } from '../model/question';
import { ASK_FROM, DENY_FROM, type Finding } from '../model/verdict';
import { finding } from '../rules/findings';
import { grantChoices } from '../rules/grants';
import { isFloor, verdictOf } from '../rules/verdict';
import type { Assessment } from './analyst';
import type { Denials } from './denials';
import type { Ending, Questions } from './questions';
import { type Refuser, reasonFor } from './reasons';
import type { Recording } from './recording';
import { taskAdditions } from './tasks';

export interface Attempt extends Pick<ActionJudged, 'source' | 'call'> {
  action: Action;
  asker: Asker;
  /** When the caller must have its answer. */
  deadline: number;
  /** Aborted when the caller has gone. */
  gone: AbortSignal;
  /** What differs from an earlier release of the same action. */
  changes?: string[];
  onHeld?(findings: Finding[]): void;
}

export type Outcome =
  { released: true; id: string; byUser: boolean; assessment: Assessment } | { released: false; reason: string };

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

type Approval = Pick<ActionDecided, 'lasts' | 'grants'>;

const LASTS = {
  once: 'once',
  'take-over': 'once',
  session: 'session',
  always: 'always',
  'add-to-task': 'task',
} as const;

export class Passage {
  private id = '';
  private approval?: Approval;

  constructor(
    private readonly attempt: Attempt,
    private readonly gate: Surroundings,
  ) {}

  async run(): Promise<Outcome> {
    const { action, asker, source, call, gone } = this.attempt;
    const { recording, questions } = this.gate;
    let now = await this.gate.assess();
    this.id = recording.add({ type: 'action', action, verdict: now.verdict, source, call, subagent: asker.subagent });
    let late = questions?.takeLateAnswer(asker, action);
    let changes = this.attempt.changes;
    let approved = false;
    for (;;) {
      const mode = this.gate.mode();
      const stopping = stoppingIn(mode, now);
      if (mode.kind === 'halt') return this.refuse('deny-all', []);
      if (stopping.some(({ score }) => score >= DENY_FROM)) return this.refuse('rules', stopping);

      if (approved || stopping.length === 0) {
        if (gone.aborted) return this.refuse('withdrawn', []);
        const problem = await recording.snapshot(this.id, now.verdict.effects);
        if (!problem || approved || mode.kind !== 'enforce') return this.release(now, mode);
        stopping.push(finding('no-snapshot', problem));
        now = { ...now, verdict: verdictOf([...now.verdict.findings, ...stopping], now.verdict.effects) };
        recording.add({ type: 'recheck', of: this.id, verdict: now.verdict, differences: [problem] });
      }

      if (!questions) return this.refuse('no-window', stopping);
      const ending = late ?? (await this.ask(questions, now, stopping, changes));
      late = undefined;
      if (ending.kind === 'moot') {
        now = await this.gate.assess();
        continue;
      }
      if (ending.kind !== 'answered') return this.refuse(ending.kind, stopping);
      if (ending.answer.kind === 'deny') return this.refuse('user', stopping, ending.answer.note);
      this.approval = approvalOf(ending.answer, ending.seen);

      now = await this.gate.assess(ending.seen);
      changes = differences(ending.seen, now);
      approved = changes.length === 0;
      if (!approved) recording.add({ type: 'recheck', of: this.id, verdict: now.verdict, differences: changes });
    }
  }

  private async ask(questions: Questions, now: Assessment, findings: Finding[], changes?: string[]): Promise<Ending> {
    const { action, asker, deadline, gone, onHeld } = this.attempt;
    const { workspace, denials } = this.gate;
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
      changes,
      anotherRoute: denials.describe(asker.session, action, findings),
      cannotUndo: (await undoWarnings(now.verdict.effects)).join(' ') || undefined,
    };
    if (this.gate.mode().kind === 'halt') return { kind: 'deny-all' };
    onHeld?.(findings);
    const isMoot = async (): Promise<boolean> =>
      findings[0]?.rule !== 'no-snapshot' && stoppingIn(this.gate.mode(), await this.gate.assess()).length === 0;
    return questions.ask(draft, now, gone, isMoot);
  }

  private release(assessment: Assessment, mode: Mode): Outcome {
    const { decision, findings } = assessment.verdict;
    const waived = decision !== 'allow' && (mode.kind === 'watch' || mode.kind === 'pause') ? mode.kind : undefined;
    const unasked = waived ?? (findings.some(({ rule }) => rule === 'granted') ? 'grant' : 'rules');
    const by = this.approval ? 'user' : unasked;
    this.gate.recording.add({ type: 'decision', of: this.id, outcome: 'released', by, ...this.approval });
    return { released: true, id: this.id, byUser: by === 'user', assessment };
  }

  private refuse(by: Refuser, findings: Finding[], note?: string): Outcome {
    this.gate.recording.add({ type: 'decision', of: this.id, outcome: 'refused', by, note });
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
  return { lasts: LASTS[answer.kind], grants };
}

/** A fact that has changed, or else a finding that the user did not see: a grant may have been revoked, or a task set. */
export function differences(seen: Assessment, now: Assessment): string[] {
  if (now.changes.length > 0) return now.changes;
  const shown = new Set(seen.verdict.findings.map(({ message }) => message));
  const unseen = now.verdict.findings.filter(({ score, message }) => score >= ASK_FROM && !shown.has(message));
  return unseen.map(({ message }) => `New since the question: ${message}`);
}
