/** Spells paths for a task, and widens one. */
import { escape as escapeGlob } from 'minimatch';
import { below, isWithin } from '../model/paths';
import type { Task } from '../model/scope';
import type { Finding } from '../model/verdict';

/** The glob for just this path. A task's globs count from every root, so with several roots it is absolute. */
export function globFor(path: string, roots: string[]): string {
  const [root] = roots;
  const spelt = root && roots.length === 1 && isWithin(path, root) ? below(path, root) || '.' : path;
  return escapeGlob(spelt, { magicalBraces: true }).replace(/^[!~]/, './$&');
}

/** It is offered only where leaving the task's paths is all that asks. */
export function taskAdditions(findings: Finding[], roots: string[]): string[] | undefined {
  const paths = findings.map(({ rule, effect, target }) => {
    if (rule !== 'outside-task' || (effect?.kind !== 'write' && effect?.kind !== 'delete')) return undefined;
    return effect.recursive ? effect.path : target;
  });
  if (!paths.every((path) => path !== undefined)) return undefined;
  return [...new Set(paths.map((path) => globFor(path, roots)))];
}

export function widened(task: Task, paths: string[]): Task {
  return { ...task, paths: [...new Set([...task.paths, ...paths])] };
}
