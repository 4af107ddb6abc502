/** Rules for the questions that keep getting the same answer. */
import { count } from '../model/narration';
import type { Rule } from '../model/rules';
import { ASK_FROM, type Finding } from '../model/verdict';
import { ruleForGrant } from '../rules/promote';
import { decide } from '../rules/verdict';
import { pastActions } from './past';
import type { Offer, Proposal } from './proposal';
import type { Trial } from './trial';

const SAME_ANSWERS = 3;

interface Tally {
  allowed: number;
  denied: number;
  /** The latest. */
  finding: Finding;
}

export function suggest(trial: Trial): Offer {
  const { root, scope, facts, repository } = trial;
  const workspace = trial.workspace();
  const circumstances = { scope, facts, grants: trial.savedGrants() };
  const tallies = new Map<string, Tally>();
  for (const { judged, decision } of pastActions(trial)) {
    if (decision?.by !== 'user') continue;
    // Judged again, so that what a rule or a grant has settled since is not suggested.
    const verdict = decide({ effects: judged.verdict.effects, workspace }, judged.action.cwd, circumstances);
    const asking = verdict.decision === 'ask' ? verdict.findings.filter(({ score }) => score >= ASK_FROM) : [];
    for (const [topic, finding] of new Map(asking.map((found) => [topicOf(found), found]))) {
      const tally = tallies.get(topic) ?? { allowed: 0, denied: 0, finding };
      tally[decision.outcome === 'refused' ? 'denied' : 'allowed']++;
      tallies.set(topic, tally);
    }
  }
  const proposals = [...tallies.values()]
    .sort((a, b) => b.allowed + b.denied - a.allowed - a.denied)
    .flatMap((tally) => proposalFor(tally, trial) ?? []);
  return { root, repository, proposals };
}

function topicOf({ grants, rule, target }: Finding): string {
  return grants[0]?.key ?? `${rule} ${target}`;
}

function proposalFor({ allowed, denied, finding }: Tally, { root, scope, places }: Trial): Proposal | undefined {
  if (allowed + denied < SAME_ANSWERS || (allowed > 0 && denied > 0)) return undefined;
  const [grant] = finding.grants;
  const shared = (key: string): Rule | undefined => ruleForGrant(key, root, scope.home);
  if (allowed > 0) {
    const detail = `You allowed it ${count(allowed, 'time')}. Last: ${finding.message}`;
    return grant && { title: `Allow ${grant.label}`, detail, grant, rule: shared(grant.key) };
  }
  const detail = `You denied it ${count(denied, 'time')}. Last: ${finding.message}`;
  const isChange = finding.effect?.kind === 'write' || finding.effect?.kind === 'delete';
  // A refusal to delete a file is no refusal to edit it, and a rule could not tell the two apart.
  const isProtected = isChange && finding.rule === 'protected-file' && finding.target !== undefined;
  const rule = shared(isProtected ? `write:${finding.target}` : (grant?.key ?? ''));
  const label = grant?.label ?? `changing ${places.show(finding.target ?? '')}`;
  return rule && { title: `Deny ${label}`, detail, rule: { ...rule, stance: 'deny' } };
}
