/** Reads agents' settings and transcripts, and gives what it finds as plain data. */
import { AGENTS } from '../../agents';
import type { Obstacle } from '../../agents/connect/connection';
import { type AgentCoverage, coverageOfAgents, describeCoverage } from '../../agents/connect/coverage';
import { coverageOfEditor, noteEditorHooks } from '../../agents/connect/editor-hooks';
import { lastHeard } from '../../agents/connect/heard';
import {
  CONNECTABLE,
  type Direction,
  diffOf,
  installedAgents,
  machineOf,
  type Plan,
  planFor,
} from '../../agents/connect/plan';
import { describeTranscripts, findTranscripts } from '../../agents/transcripts/index';
import { type Environment, scopeFor, stateFolder } from '../../host/scope';

export interface ShownPlan extends Omit<Plan, 'agent'> {
  id: string;
  name: string;
  /** What the user must still do once it is connected. */
  afterwards?: string;
  isInstalled: boolean;
  diffs: string[];
}

export type DescribedCoverage = AgentCoverage & { description: string };

export function planForAll(env: Environment, direction: Direction): ShownPlan[] {
  const machine = machineOf(env);
  const installed = installedAgents(machine);
  return CONNECTABLE.map((agent) => {
    const { changes, problem } = planFor(agent, direction, machine);
    const { id, name, connection } = agent;
    const isInstalled = installed.includes(agent);
    return { id, name, afterwards: connection.afterwards, isInstalled, changes, problem, diffs: changes.map(diffOf) };
  });
}

export async function checkCoverage(
  env: Environment,
  { roots, obstacle, thorough }: { roots: string[]; obstacle: Obstacle | undefined; thorough: boolean },
): Promise<DescribedCoverage[]> {
  const machine = machineOf(env, roots);
  noteEditorHooks(machine, obstacle);
  const found = await Promise.all([coverageOfEditor(machine), coverageOfAgents(machine, thorough)]);
  return found.flat().map((agent) => ({ ...agent, description: describeCoverage(agent) }));
}

/** The ids of those that have called their hook. */
export function agentsHeardFrom(env: Environment): string[] {
  return AGENTS.map(({ id }) => id).filter((id) => lastHeard(stateFolder(env), id));
}

/** The names of those whose own prompts a hook can answer. */
export function takingApproval(ids: string[]): string[] {
  return AGENTS.filter(({ id, hook }) => ids.includes(id) && hook?.takesApproval).map(({ name }) => name);
}

/** The agents that have had sessions in this project, and what to say before those are read. */
export function findPastSessions(env: Environment, root: string): { agents: string[]; notice: string } {
  const found = findTranscripts(scopeFor([root], env), [root]);
  return { agents: found.map(({ format }) => format.name), notice: describeTranscripts(found) };
}
