/** The gate's slow, synchronous work. A window runs it in worker threads; a hook with no window runs it in place. */
import { madeByAgentIn } from '../history/session-log';
import { createFacts } from '../host/facts';
import { type RecordedFact, recheck } from '../host/recorder';
import type { Environment } from '../host/scope';
import type { Action } from '../model/action';
import type { RuleFacts } from '../model/rules';
import type { Verdict } from '../model/verdict';
import { verdictOf } from '../rules/verdict';
import { judge } from './judge';
import { findOversteps } from './oversteps';
import { ancestry, startingEnvironment } from './processes';
import { type PromptReading, readPrompt } from './prompt';
import type { Session } from './sessions';

interface Surroundings {
  session: Session;
  /** The gate's own environment, with which git is run. */
  env: Environment;
  /** The agent's environment, which is only looked at. */
  variables: Environment;
  untrusted?: boolean;
}

export interface Case extends Surroundings {
  action: Action;
  grants: string[];
  locked: string[];
  /** The facts of an earlier judgement of the same action. */
  since?: RecordedFact[];
}

export interface Assessment {
  verdict: Verdict;
  facts: RecordedFact[];
  fingerprint: string;
  /** How the world differs from `since`. */
  changes: string[];
  deletes: number;
}

export const JOBS = {
  assess({ action, grants, locked, since, ...surroundings }: Case): Assessment {
    const { session } = surroundings;
    const facts = freshFacts(surroundings);
    const changes = since ? recheck(since, facts) : [];
    const judged = judge(action, { scope: session.scope, facts, task: session.task, grants, locked });
    const { effects } = judged.verdict;
    const { findings, deletes } = findOversteps(effects, session, facts);
    const verdict = verdictOf([...judged.verdict.findings, ...findings], effects);
    return { verdict, facts: judged.facts, fingerprint: judged.fingerprint, changes, deletes };
  },

  readPrompt(job: Surroundings & { text: string }): PromptReading {
    return readPrompt(job.text, job.session.scope.roots, freshFacts(job));
  },
};

export type Jobs = typeof JOBS;

export type Analyst = <Name extends keyof Jobs>(
  name: Name,
  job: Parameters<Jobs[Name]>[0],
) => Promise<ReturnType<Jobs[Name]>>;

export const inPlace: Analyst = async (name, job) => JOBS[name](job as never) as never;

function freshFacts({ session, env, variables, untrusted }: Surroundings): RuleFacts {
  const { stateFolder } = session.scope;
  const own = {
    madeByAgent: madeByAgentIn(stateFolder, session.id),
    startedByAgent: (pid: number) => started(session, pid),
  };
  return {
    ...createFacts({ env, stateFolder, session: own, remember: true, untrusted }),
    variable: (name) => variables[name],
  };
}

/** A background job loses its ancestors when its shell ends, but keeps its environment. */
function started({ process, badge }: Session, pid: number): boolean {
  if (pid === process) return false;
  if (badge && startingEnvironment(pid).includes(badge)) return true;
  return [...ancestry(pid)].some(({ parent }) => parent === process);
}
