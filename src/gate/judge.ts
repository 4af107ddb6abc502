/** Judges one action. `scopegate check` and the live gate both come through here. */
import { analyse, type Sequence } from '../effects/analyse';
import { fingerprint, type RecordedFact, record } from '../host/recorder';
import type { Action } from '../model/action';
import type { Grant, Verdict } from '../model/verdict';
import { finding } from '../rules/findings';
import { grantChoices } from '../rules/grants';
import { type Circumstances, decide, verdictOf } from '../rules/verdict';

export interface JudgeOptions extends Circumstances {
  /** What the earlier rows of a batch session did to the disk. */
  earlier?: Sequence;
}

export interface Judgement {
  verdict: Verdict;
  /** What the first "Always" choice would save. Empty if there is none. */
  grants: Grant[];
  /** The facts that the verdict used, for the re-check at release. */
  facts: RecordedFact[];
  fingerprint: string;
  /** Pass it on as `earlier`. A denied action adds nothing to it. */
  after?: Sequence;
}

/** It never throws: a failure inside asks. */
export function judge(action: Action, options: JudgeOptions): Judgement {
  const recording = record(options.facts);
  let verdict: Verdict;
  let after = options.earlier;
  try {
    const analysis = analyse(action, options.scope, recording.facts, options.earlier);
    verdict = decide(analysis, action.cwd, { ...options, facts: recording.facts });
    if (verdict.decision !== 'deny') after = analysis.after;
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    verdict = verdictOf([finding('internal-error', `Scopegate failed while checking this action: ${cause}`)]);
  }
  const facts = recording.asked();
  return { verdict, grants: grantChoices(verdict)[0] ?? [], facts, fingerprint: fingerprint(action, facts), after };
}
