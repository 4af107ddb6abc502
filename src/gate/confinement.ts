/** Decides whether a command runs confined without a question, or may be answered with "Run Confined". */
import type { Effect } from '../model/effect';
import { ASK_FROM, type Finding, verdictOf } from '../model/verdict';
import { finding } from '../rules/findings';
import type { Assessment } from './analyst';

/** An unknown value or syntax may hide a plain `rm` in the workspace, which no sandbox stops, so those still ask. */
const ANSWERED_BY_SANDBOX = ['unknown-program', 'unknown-code'];

/** The sandbox would make these fail, although the user has allowed them. */
const NEEDS_OUTSIDE: Effect['kind'][] = ['remote', 'machine', 'irreversible'];

export interface Means {
  /** The user has opted in to confining without a question. */
  automatic: boolean;
  whyNoSandbox(): Promise<string | undefined>;
}

/** Only for a command that its hook or shim can replace. */
export async function withConfinement(assessment: Assessment, { automatic, whyNoSandbox }: Means): Promise<Assessment> {
  const { findings, effects, decision } = assessment.verdict;
  const asking = findings.filter(({ score }) => score >= ASK_FROM);
  const isWanted = automatic && assessment.runsUnseenCode === true;
  if (decision === 'deny' || !(isWanted || asking.some(({ effect }) => effect?.kind === 'unknown'))) return assessment;
  const adding = (added: Finding, kept = findings): Assessment => ({
    ...assessment,
    verdict: verdictOf([...kept, added], effects),
  });

  const cannotConfine = await whyNoSandbox();
  if (cannotConfine !== undefined) {
    return isWanted
      ? adding(finding('not-confined', `It cannot run confined. ${cannotConfine}`))
      : { ...assessment, cannotConfine };
  }
  const isAnswered = ({ rule }: Finding): boolean =>
    ANSWERED_BY_SANDBOX.includes(rule) && !assessment.usesToolUnknowably;
  if (!isWanted || !asking.every(isAnswered)) {
    return { ...assessment, confinement: 'offered' };
  }
  const outside = effects.find(({ kind }) => NEEDS_OUTSIDE.includes(kind));
  if (outside && 'what' in outside) {
    const message = `${outside.what} That cannot be done confined, so the rest of the command would not be confined either.`;
    const advice = 'Send that part as a command of its own.';
    return adding(finding('not-confined', message, { effect: outside, advice }));
  }
  const confined = finding('confined', 'It runs code that Scopegate cannot read, so it runs confined.');
  return {
    ...adding(
      confined,
      findings.filter(({ score }) => score < ASK_FROM),
    ),
    confinement: 'automatic',
  };
}
