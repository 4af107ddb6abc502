/** What the errands' thread does. Arguments and results are plain data, and `vscode` is not there. */
import { hasAgentMarker } from '../../agents';
import { carryOut } from '../../agents/connect/plan';
import { saveOffer } from '../../audit/proposal';
import { acceptRules, type LoadedRules, loadRules } from '../../host/rules/load';
import { type Environment, scopeFor } from '../../host/scope';
import { agentsHeardFrom, checkCoverage, findPastSessions, planForAll, takingApproval } from './agents';
import { runProgram, stopProgram } from './programs';

function readRules(env: Environment, folders: string[], remember: boolean): LoadedRules[] {
  const { roots, stateFolder } = scopeFor(folders, env);
  return loadRules(roots, { stateFolder, remember });
}

export const ERRANDS = {
  acceptRules,
  agentsHeardFrom,
  carryOut,
  checkCoverage,
  findPastSessions,
  hasAgentMarker,
  planForAll,
  readRules,
  runProgram,
  saveOffer,
  stopProgram,
  takingApproval,
};

export type Errands = typeof ERRANDS;
