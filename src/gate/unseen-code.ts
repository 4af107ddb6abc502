/** Tells the actions whose effects are not all that they may do: those that run project code or unknown code. */
import { resolve } from 'node:path';
import { findProgram, isToolchain } from '../effects/programs';
import { layoutAt } from '../host/git/layout';
import type { Effect } from '../model/effect';
import { childOf } from '../model/paths';
import type { RuleFacts } from '../model/rules';
import { programName } from '../rules/patterns';

/** What these run can import the project's modules. */
const INTERPRETER = /^(python[\d.]*|pypy3?|node(js)?|ruby|php)$/;

/** Not `push` or `pull`, which need credentials that a sandbox hides. */
const GIT_HOOKS: [subcommands: RegExp, hooks: RegExp][] = [
  [
    /^(commit|merge|rebase|cherry-pick|revert)$/,
    /^((pre|post)-(commit|merge|merge-commit|rebase|rewrite)|.*commit-msg)$/,
  ],
  [/^(checkout|switch|rebase)$/, /^post-checkout$/],
];

/** Git LFS installs such a hook in every repository that uses it, and it runs nothing of the project's. */
const LFS_HOOK = /^#!\/bin\/sh\ncommand -v git-lfs .*\ngit lfs [\w-]+ "\$@"\s*$/;

export function runsUnseenCode(effects: Effect[], roots: string[], facts: RuleFacts): boolean {
  return effects.some(
    (effect) =>
      effect.kind === 'unknown' ||
      effect.origin.inProjectCode ||
      (effect.kind === 'run' && (loadsCode(effect.argv[0] ?? '') || runsGitHook(effect.argv, roots, facts))),
  );
}

/** An unknown option or variable of `tar` or `git` is likely to change the workspace, which no sandbox protects. */
export function usesToolUnknowably(effects: Effect[]): boolean {
  const isPlainTool = ([program = '']: string[]): boolean =>
    findProgram(programName(program)) !== undefined && !loadsCode(program);
  const spansOfCode = new Set(
    effects.flatMap((effect) => (effect.kind === 'run' && !isPlainTool(effect.argv) ? `${effect.origin.span}` : [])),
  );
  return effects.some(
    ({ kind, origin }) => kind === 'unknown' && !origin.inProjectCode && !spansOfCode.has(`${origin.span}`),
  );
}

function loadsCode(program: string): boolean {
  const name = programName(program);
  return isToolchain(name) || INTERPRETER.test(name) || (program.includes('/') && !/^\/(usr\/)?s?bin\//.test(program));
}

/** No agent may change a hook, but most hooks start the project's own linters and tests. */
function runsGitHook([program = '', ...args]: string[], roots: string[], facts: RuleFacts): boolean {
  const wanted = GIT_HOOKS.filter(([subcommands]) => args.some((word) => subcommands.test(word)));
  if (programName(program) !== 'git' || wanted.length === 0) return false;
  return roots
    .flatMap((root) => hookFolders(root, facts))
    .some((folder) =>
      facts
        .list(folder)
        ?.some(
          (name) =>
            wanted.some(([, hooks]) => hooks.test(name)) && !LFS_HOOK.test(facts.text(childOf(folder, name)) ?? ''),
        ),
    );
}

function hookFolders(root: string, facts: RuleFacts): string[] {
  const layout = layoutAt(facts.repositoryOf(root) ?? root);
  if (!layout) return [];
  const home = facts.variable('HOME') ?? '~';
  const named = facts.gitSetting(root, 'core.hookspath').map((path) => resolve(layout.root, path.replace(/^~/, home)));
  return [childOf(layout.commonFolder, 'hooks'), ...named];
}
