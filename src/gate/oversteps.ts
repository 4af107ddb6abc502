/** Findings that depend on the session: deleting tests that nobody mentioned, and deleting unusually much. */
import type { Effect } from '../model/effect';
import { below, childOf, isWithin } from '../model/paths';
import type { RuleFacts } from '../model/rules';
import type { Finding } from '../model/verdict';
import type { With } from '../rules/context';
import { finding } from '../rules/findings';
import { isTestFile } from '../rules/task';
import { list } from '../rules/wording';
import type { Session } from './sessions';

/** The question comes once: at the action that takes a session past this many files. */
export const MANY_DELETIONS = 50;

export interface Oversteps {
  findings: Finding[];
  /** How many of the project's files the action deletes. */
  deletes: number;
}

interface Loss {
  effect: Effect;
  file: string;
  /** From the workspace root. */
  name: string;
}

export function findOversteps(effects: Effect[], session: Session, facts: RuleFacts): Oversteps {
  const losses = effects.flatMap((effect) =>
    effect.kind === 'delete' || (effect.kind === 'write' && effect.empties && !effect.isNew)
      ? lossesOf(effect, session.scope.roots, facts)
      : [],
  );
  const deletes = new Set(losses.map(({ file }) => file)).size;
  const total = session.deleted + deletes;
  const findings = deletedTests(losses, session);
  if (session.deleted <= MANY_DELETIONS && total > MANY_DELETIONS) {
    const message = `With this, the session will have deleted ${total} of the project's files.`;
    findings.push(finding('many-deletions', message, { effect: losses[0]?.effect }));
  }
  return { findings, deletes };
}

function deletedTests(losses: Loss[], { testsMayGo, named, scope }: Session): Finding[] {
  // Naming src/ says nothing of the tests in it. Naming a test, or a folder of tests, does.
  const namedTests = named.filter((path) =>
    scope.roots.some((root) => isWithin(path, root) && [below(path, root), `${below(path, root)}/`].some(isTestFile)),
  );
  const tests = losses.filter(({ file, name }) => isTestFile(name) && !namedTests.some((path) => isWithin(file, path)));
  const [first] = tests;
  if (!first || testsMayGo) return [];
  const verb = first.effect.kind === 'delete' ? 'Deletes' : 'Empties';
  const message = `${verb} tests that the prompt did not ask to remove: ${list(tests.map(({ name }) => name))}.`;
  return [finding('delete-tests', message, { effect: first.effect, target: first.file })];
}

/** The project's files that an effect does away with. Ignored ones and the agent's own are not the project's. */
function lossesOf(effect: With<'delete' | 'write'>, roots: string[], facts: RuleFacts): Loss[] {
  const { path } = effect;
  const root = roots.find((candidate) => isWithin(path, candidate));
  const entry = root === undefined ? undefined : facts.entry(path);
  if (root === undefined || !entry || (effect.kind === 'delete' && effect.own) || facts.isIgnored(path)) return [];
  const staysInside = effect.kind === 'delete' && effect.movedTo !== undefined && isWithin(effect.movedTo, root);
  if (staysInside || (entry.type === 'folder' && !effect.recursive)) return [];
  const inside = entry.type === 'folder' ? facts.walk(path, { skip: ['.git', 'node_modules'] }).entries : undefined;
  const files = inside?.filter(({ type }) => type !== 'folder').map((found) => childOf(path, found.path)) ?? [path];
  const unsaved = facts.unsaved(path).filter(({ state }) => state === 'ignored');
  return files
    .filter((file) => !unsaved.some((ignored) => isWithin(file, ignored.path)) && !facts.madeByAgent(file))
    .map((file) => ({ effect, file, name: below(file, root) }));
}
