/** Only the editor knows whether it runs Copilot's hook, so the window that was used last leaves word for the CLI. */
import { join } from 'node:path';
import { readState, writeState } from '../../host/state-file';
import { copilot } from '../copilot';
import type { Machine, Obstacle } from './connection';
import { type AgentCoverage, coverageOfHook } from './coverage';

const FILE = 'editor-hooks.json';

export function noteEditorHooks({ stateFolder }: Machine, obstacle: Obstacle | undefined): void {
  writeState(join(stateFolder, FILE), { obstacle });
}

/** None where no window has left word. */
export async function coverageOfEditor(machine: Machine): Promise<AgentCoverage[]> {
  const word = readState<{ obstacle?: Obstacle }>(join(machine.stateFolder, FILE));
  return word ? [await coverageOfHook(copilot, word.obstacle, machine)] : [];
}
