/** Judges one action. `scopegate check` and the live gate both come through here. */
import { analyse, type Sequence } from '../effects/analyse';
import { fingerprint, type RecordedFact, record } from '../host/recorder';
import type { Action } from '../model/action';
import type { Grant, Verdict } from '../model/verdict';
import { grantChoices } from '../rules/grants';
import { type Circumstances, decide, verdictOf } from '../rules/verdict';
import { type Conduct, findOversteps } from './oversteps';
import { failedVerdict } from './reasons';

/** What the earlier rows of a batch session did. */
export interface Earlier {
  disk: Sequence;
  deleted: number;
}

export interface JudgeOptions extends Circumstances {
  earlier?: Earlier;
  /** That of a live session. Without it, no prompt has named anything. */
  conduct?: Conduct;
}

export interface Judgement {
  verdict: Verdict;
  /** What the first "Always" choice would save. Empty if there is none. */
  grants: Grant[];
  /** The facts that the verdict used, for the re-check at release. */
  facts: RecordedFact[];
  fingerprint: string;
  /** Pass it on as `earlier`. A denied action adds nothing to it. */
  after?: Earlier;
}

/** It never throws: a failure inside asks. */
export function judge(action: Action, options: JudgeOptions): Judgement {
  const { scope, earlier, conduct = { named: [], deleted: earlier?.deleted ?? 0 } } = options;
  const recording = record(options.facts);
  let verdict: Verdict;
  let after = earlier;
  try {
    const analysis = analyse(action, scope, recording.facts, earlier?.disk);
    const { findings, effects } = decide(analysis, action.cwd, { ...options, facts: recording.facts });
    const oversteps = findOversteps(analysis, conduct, recording.facts);
    verdict = verdictOf([...findings, ...oversteps.findings], effects);
    if (verdict.decision !== 'deny') after = { disk: analysis.after, deleted: conduct.deleted + oversteps.deletes };
  } catch (error) {
    verdict = failedVerdict(error);
  }
  const facts = recording.asked();
  return { verdict, grants: grantChoices(verdict)[0] ?? [], facts, fingerprint: fingerprint(action, facts), after };
}
