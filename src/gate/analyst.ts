/** Judges a live session's actions against the world as it is at this moment. */
import { whyNoSandbox } from '../confine/availability';
import { judgeConnection } from '../confine/connection';
import { authorshipIn } from '../history/session-log';
import { createFacts } from '../host/facts';
import { isListing, type RecordedFact, recheck } from '../host/recorder';
import { type Environment, variableIn } from '../host/scope';
import type { Action } from '../model/action';
import type { Effect } from '../model/effect';
import type { RuleFacts } from '../model/rules';
import type { Scope } from '../model/scope';
import type { Verdict } from '../model/verdict';
import { descends } from './descent';
import { judge } from './judge';
import type { Pin } from './pins/pin';
import { PIN_FACTS, type Standing } from './pins/uses';
import { type PromptReading, readPrompt } from './prompt';
import { planRun } from './run-plan';
import type { Session } from './sessions';
import { runsUnseenCode, usesToolUnknowably } from './unseen-code';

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
  standing: Standing;
  /** An earlier judgement of the same action. */
  since?: { facts: RecordedFact[]; effects: Effect[] };
}

export interface Assessment {
  verdict: Verdict;
  facts: RecordedFact[];
  fingerprint: string;
  /** How the world differs from `since`. */
  changes: string[];
  /** How many of the project's files the action deletes. */
  deletes: number;
  /** What an approval would pin. */
  pins?: Pin[];
  runsUnseenCode?: boolean;
  usesToolUnknowably?: boolean;
  /** `automatic`: it passes because it will run confined. */
  confinement?: 'automatic' | 'offered';
  cannotConfine?: string;
}

export const ANALYSIS_JOBS = {
  assess({ action, grants, locked, standing, since, ...surroundings }: Case): Assessment {
    const { session } = surroundings;
    const facts = freshFacts(surroundings);
    if (action.kind === 'fetch' && action.confined !== undefined) {
      const verdict = judgeConnection(action, { scope: session.scope, facts, task: session.task, grants });
      return { verdict, facts: [], fingerprint: '', changes: [], deletes: 0 };
    }
    const judged = judge(action, {
      scope: session.scope,
      facts,
      task: session.task,
      grants,
      locked,
      conduct: session,
      standing,
    });
    const deletes = (judged.after?.deleted ?? session.deleted) - session.deleted;
    const { verdict, fingerprint } = judged;
    const doesTheSame = since !== undefined && JSON.stringify(since.effects) === JSON.stringify(verdict.effects);
    const relied = since?.facts.filter((fact) => !doesTheSame || !isListing(fact)) ?? [];
    const changes = recheck(relied, { ...facts, ...PIN_FACTS });
    return {
      verdict,
      facts: judged.facts,
      fingerprint,
      changes,
      deletes,
      pins: judged.pins,
      runsUnseenCode: runsUnseenCode(verdict.effects, session.scope.roots, facts),
      usesToolUnknowably: usesToolUnknowably(verdict.effects),
    };
  },

  readPrompt(job: Surroundings & { text: string }): PromptReading {
    return readPrompt(job.text, job.session.scope.roots, freshFacts(job));
  },

  planRun,

  whyNoSandbox: ({ scope, env }: { scope: Scope; env: Environment }): Promise<string | undefined> =>
    whyNoSandbox(scope, env),
};

function freshFacts({ session, env, variables, untrusted }: Surroundings): RuleFacts {
  const { stateFolder } = session.scope;
  const own = {
    ...authorshipIn(stateFolder, session.id),
    startedByAgent: (pid: number) => descends(pid, session.descent),
  };
  return {
    ...createFacts({ env, stateFolder, session: own, remember: true, untrusted }),
    variable: (name) => variableIn(variables, name),
  };
}
