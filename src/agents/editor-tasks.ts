/** What VS Code's tasks run. */
import { join, resolve } from 'node:path';
import type { Action } from '../model/action';
import type { Payload } from './agent';
import { settingIn } from './connect/switches';
import { isPayload } from './payload';
import { shellWords } from './quoting';
import { command } from './tools';

/** Each changes what runs, in a way that is not followed here. */
const NOT_FOLLOWED = ['dependsOn', 'linux', 'osx', 'windows'];

export function tasksFile(folder: string): string {
  return join(folder, '.vscode/tasks.json');
}

/** `id` is the label, perhaps after the type. Undefined where it is not certain what runs. */
export function commandOfNamedTask(id: string, folder: string): Action | undefined {
  const file = settingIn(tasksFile(folder), []);
  const { tasks = [], ...forAll } = isPayload(file) ? file : {};
  if (!Array.isArray(tasks) || ['options', 'command', ...NOT_FOLLOWED].some((key) => key in forAll)) return undefined;
  const [task, twin] = tasks
    .filter(isPayload)
    .filter(({ type, label, script }) => [label, `${type}: ${label}`, `${type}: ${script}`].includes(id));
  if (twin) return undefined;
  // The editor offers each script of package.json as a task.
  return commandOfTask(task ?? { type: 'npm', script: /^npm: ([\w:.-]+)$/.exec(id)?.[1] }, folder);
}

export function commandOfTask(task: Payload, folder: string): Action | undefined {
  const { cwd = '.', ...otherOptions } = isPayload(task.options) ? task.options : {};
  if (Object.keys(otherOptions).length > 0 || NOT_FOLLOWED.some((key) => key in task)) return undefined;
  const isScript = task.type === 'npm';
  const given = isScript ? [task.path ?? cwd, 'npm', 'run', task.script] : [cwd, task.command, task.args ?? []].flat();
  const words = given.map((word) =>
    typeof word === 'string' ? word.replaceAll('${workspaceFolder}', () => folder) : undefined,
  );
  if (!words.every((word): word is string => word !== undefined && !word.includes('${'))) return undefined;
  const [where = '.', program = '', ...args] = words;
  if (isScript || task.type === 'process')
    return command(shellWords([program, ...args]), resolve(folder, where), 'bash');
  if (task.type !== 'shell') return undefined;
  return command([program, ...args.map(asTheEditorQuotes)].join(' '), resolve(folder, where));
}

/** Only an argument with a space in it is quoted, so the shell acts on all others. */
function asTheEditorQuotes(word: string): string {
  return word.includes(' ') && !/^(['"]).*\1$/.test(word) ? `'${word}'` : word;
}
