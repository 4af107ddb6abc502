/** When each agent last put a tool call to its hook: the one proof that the agent really runs it. */
import { statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../../host/state-file';

export function noteHeard(stateFolder: string, agent: string): void {
  const file = join(stateFolder, 'heard', agent);
  try {
    utimesSync(file, new Date(), new Date());
  } catch {
    replaceFile(file, '1\n');
  }
}

export function lastHeard(stateFolder: string, agent: string): Date | undefined {
  return statSync(join(stateFolder, 'heard', agent), { throwIfNoEntry: false })?.mtime;
}
