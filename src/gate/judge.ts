/** Judges one action. `scopegate check` and the live gate both come through here. */
import { analyse, type Sequence } from '../effects/analyse';
import { fingerprint, type RecordedFact, record } from '../host/recorder';
import type { Action } from '../model/action';
import { isWithin } from '../model/paths';
import { type Grant, type Verdict, verdictOf } from '../model/verdict';
import { grantChoices } from '../rules/grants';
import { type Circumstances, decide } from '../rules/verdict';
import { type Conduct, findOversteps } from './oversteps';
import type { Pin } from './pins/pin';
import type { Site } from './pins/sources';
import { findUnpinned, PIN_FACTS, type Standing } from './pins/uses';
import { failedVerdict } from './reasons';
import { recordStakes } from './stakes';

/** What the earlier rows of a batch session did. */
export interface Earlier {
  disk: Sequence;
  deleted: number;
}

export interface JudgeOptions extends Circumstances {
  earlier?: Earlier;
  /** That of a live session. Without it, no prompt has named anything. */
  conduct?: Conduct;
  standing?: Standing;
}

export interface Judgement {
  verdict: Verdict;
  /** What the first "Always" choice would save. Empty if there is none. */
  grants: Grant[];
  /** The facts that the verdict used, for the re-check at release. */
  facts: RecordedFact[];
  fingerprint: string;
  /** What an approval would pin. */
  pins?: Pin[];
  /** Pass it on as `earlier`. A denied action adds nothing to it. */
  after?: Earlier;
}

/** It never throws: a failure inside asks. */
export function judge(action: Action, options: JudgeOptions): Judgement {
  const { scope, earlier, conduct = { named: [], deleted: earlier?.deleted ?? 0 } } = options;
  const recording = record({ ...options.facts, ...PIN_FACTS });
  let pins: Pin[] = [];
  let verdict: Verdict;
  let after = earlier;
  try {
    const analysis = analyse(action, scope, recording.facts, earlier?.disk);
    const { findings, effects } = decide(analysis, action.cwd, { ...options, facts: recording.facts });
    const oversteps = findOversteps(analysis, conduct, recording.facts);
    const unpinned = findUnpinned(action, effects, () => siteOf(action, options), recording.facts, options.standing);
    pins = unpinned.pins;
    verdict = verdictOf([...findings, ...oversteps.findings, ...unpinned.findings], effects);
    recordStakes(verdict, scope, recording.facts);
    if (verdict.decision !== 'deny') after = { disk: analysis.after, deleted: conduct.deleted + oversteps.deletes };
  } catch (error) {
    verdict = failedVerdict(error);
  }
  const facts = recording.asked();
  const grants = pins.length > 0 ? [] : (grantChoices(verdict)[0] ?? []);
  const subject = [action, verdict.effects, verdict.findings.map(({ message }) => message)];
  return { verdict, grants, facts, fingerprint: fingerprint(subject, facts), pins, after };
}

function siteOf({ cwd }: Action, { scope, facts, standing }: JudgeOptions): Site {
  if (standing) return { scope, agent: standing.agent, repository: standing.repository };
  const root = scope.roots.find((folder) => isWithin(cwd, folder)) ?? scope.roots[0] ?? scope.home;
  const repository = facts.repositoryOf(root);
  return { scope, repository: (repository && facts.worktrees(repository)[0]) ?? root };
}
