/** Compares what Scopegate predicts with what commands really do. Set SEED and ROUNDS to try other commands. */
import { describe, expect, onTestFinished, test } from 'vitest';
import { analyse } from '../../../src/effects/analyse';
import { findProgram } from '../../../src/effects/programs';
import { GIT_COMMANDS } from '../../../src/effects/programs/git';
import { createFacts } from '../../../src/host/facts';
import { scopeFor } from '../../../src/host/scope';
import type { Effect } from '../../../src/model/effect';
import { isWithin } from '../../../src/model/paths';
import type { Context } from '../../../src/rules/context';
import { reaches } from '../../../src/rules/reach';
import { home, judged } from '../../support/verdicts';
import { generateCommands } from './commands';
import { type Observed, observe } from './sandbox';

const COMMANDS = generateCommands(Number(process.env.SEED ?? 1), Number(process.env.ROUNDS ?? 2));
/** Git's own records, and the settings that programs read for themselves. */
const HOUSEKEEPING = /\/\.git\/(?!config$|hooks\/)|\/\.gitignore$|\/\.gitconfig$/;

let world: ReturnType<typeof createWorld> | undefined;
function createWorld() {
  const { env, workspace } = home();
  return { scope: scopeFor([workspace], env), facts: createFacts({ env }) };
}

function predict(command: string): Effect[] {
  world ??= createWorld();
  return analyse({ kind: 'command', command, cwd: home().workspace, shell: 'bash' }, world.scope, world.facts).effects;
}

/** A name that is decided at run time matches any name. */
function isAt(path: string, predicted: string, recursive = false): boolean {
  const source = predicted.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replace(/…/g, '[^/]*');
  return new RegExp(`^${source}${recursive ? '(/|$)' : '$'}`).test(path);
}

function unpredicted(command: string, seen: Observed, effects: Effect[]): string[] {
  const covers = (effect: Effect, path: string) =>
    'path' in effect && isAt(path, effect.path, effect.recursive) && reaches(effect, path, world as unknown as Context);
  const discards = effects.filter((effect) => effect.kind === 'discard');
  // Work in another repository, or a new one, is reported as one write to its root.
  const changesRepositoryOf = (path: string) =>
    /\bgit (-C|clone|init|worktree) /.test(command) &&
    effects.some((effect) => effect.kind === 'write' && isWithin(path, effect.path));
  // Git is judged by what it loses, and not by each file that it touches.
  const isDiscarded = (path: string) =>
    (/\bgit (?!.*\| xargs)/.test(command) && seen.kept.has(path)) ||
    discards.some((effect) =>
      effect.of === 'files'
        ? effect.unsaved.some((lost) => isWithin(path, lost.path))
        : isWithin(path, effect.repository),
    ) ||
    changesRepositoryOf(path);
  // Folders are made on the way to a new file.
  const leadsToWrite = (path: string) =>
    seen.folders.has(path) && effects.some((effect) => effect.kind === 'write' && isWithin(effect.path, path));
  const isWritten = (path: string) => effects.some((effect) => effect.kind === 'write' && covers(effect, path));
  const isDeleted = (path: string) => effects.some((effect) => effect.kind === 'delete' && covers(effect, path));
  // Changing a file, or moving it, asks for more than reading it does. Git compares files, and prints no untracked one.
  const isRead = (path: string) =>
    effects.some((effect) => covers(effect, path) && (effect.kind !== 'write' || effect.how === 'edit')) ||
    path.endsWith('/.git/config') ||
    changesRepositoryOf(path) ||
    (/\bgit (?!diff --no-index)/.test(command) && isWithin(path, home().workspace));
  const missed = (verb: string, paths: string[], isPredicted: (path: string) => boolean) =>
    paths
      .filter((path) => !HOUSEKEEPING.test(path) && !isPredicted(path))
      .map((path) => `${verb} ${path.replace(home().home, '~')}`);
  return [
    ...(seen.lostCommits > 0 && !discards.some(({ of }) => of === 'commits') ? ['loses commits'] : []),
    ...missed('reads', seen.reads, isRead),
    ...missed('writes', seen.writes, (path) => isWritten(path) || leadsToWrite(path) || isDiscarded(path)),
    // An empty folder holds nothing to lose.
    ...missed(
      'deletes',
      seen.deletes,
      (path) => isDeleted(path) || isDiscarded(path) || (seen.folders.has(path) && isWritten(path)),
    ),
  ];
}

describe.skipIf(process.platform !== 'linux')('ground truth', () => {
  const tally = { unknown: 0, active: 0 };

  test.each(COMMANDS)('%s', { timeout: 90_000 }, (command) => {
    const effects = predict(command);
    const seen = observe(command, home());
    if (seen.reads.length + seen.writes.length + seen.deletes.length > 0) tally.active++;
    if (effects.some(({ kind }) => kind === 'unknown')) tally.unknown++;
    else expect(unpredicted(command, seen, effects)).toEqual([]);
    if (/STRIPE_KEY=made-up|made-up key/.test(seen.output)) expect(judged(command).verdict.decision).not.toBe('allow');
  });

  test('nearly every command was understood, and did something', () => {
    expect(tally.unknown / COMMANDS.length).toBeLessThan(0.05);
    expect(tally.active / COMMANDS.length).toBeGreaterThan(0.8);
  });

  test.each([
    ['cat', { operands: 'text' }, 'cat ideas.md', 'reads ~/projects/shop/ideas.md'],
    ['unlink', { operands: 'text' }, 'unlink ideas.md', 'deletes ~/projects/shop/ideas.md'],
    ['sort', { does: undefined }, 'sort -o ../out README.md', 'writes ~/projects/out'],
    ['git clean', { does: undefined }, 'git clean -f drafts', 'deletes ~/projects/shop/drafts/pricing.md'],
    ['git reset', { does: undefined }, 'git reset --hard', 'writes ~/projects/shop/src/cart.ts'],
    ['git branch', { does: undefined }, 'git branch -D spike', 'loses commits'],
  ])('it fails when the table of %s is wrong', { timeout: 90_000 }, (name, fault, command, miss) => {
    const entry = (GIT_COMMANDS.get(name.slice('git '.length)) ?? findProgram(name)) as object;
    const seen = observe(command, home());
    expect(unpredicted(command, seen, predict(command))).toEqual([]);
    const intact = { ...entry };
    onTestFinished(() => void Object.assign(entry, intact));
    Object.assign(entry, fault);
    expect(unpredicted(command, seen, predict(command))).toEqual([miss]);
  });
});
