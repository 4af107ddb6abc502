/** A workspace in which rules and commands can be tried. Nothing is run. */
import { judge } from '../gate/judge';
import { Settings } from '../gate/settings';
import { remembered } from '../host/disk';
import type { Rule, RuleFacts, RuleLayer } from '../model/rules';
import type { Scope } from '../model/scope';
import type { Verdict } from '../model/verdict';
import type { Context } from '../rules/context';
import { Layers } from '../rules/layers';
import { type PathPattern, pathPatterns } from '../rules/patterns';
import { Places } from '../rules/places';

export class Trial implements Context {
  readonly places: Places;
  readonly layers: Layers;
  readonly effects = [];

  constructor(
    readonly root: string,
    readonly scope: Scope,
    readonly facts: RuleFacts,
  ) {
    this.places = new Places(scope, scope.roots);
    this.layers = new Layers([], this.places, facts, root);
  }

  readonly patterns = remembered((glob: string): PathPattern[] => pathPatterns(glob, [this.root], this.places));

  /** As if these were the only rules, and accepted. */
  verdict(command: string, rules: Rule[] = []): Verdict {
    const layers: RuleLayer[] = [{ source: 'workspace', file: 'the rules', root: this.root, rules }];
    const facts = { ...this.facts, rules: () => layers };
    return judge({ kind: 'command', command, cwd: this.root, shell: 'bash' }, { scope: this.scope, facts }).verdict;
  }

  /** The root, and where that is a repository's, its other working trees. */
  workspace(): string[] {
    return this.facts.repositoryOf(this.root) === this.root ? this.facts.worktrees(this.root) : [this.root];
  }

  /** What an "always" given here is tied to. */
  get repository(): string {
    const repository = this.facts.repositoryOf(this.root);
    return (repository && this.facts.worktrees(repository)[0]) ?? this.root;
  }

  /** The keys of the "always" answers that hold here. */
  savedGrants(): string[] {
    const here = this.repository;
    const grants = new Settings(this.scope.stateFolder).grants();
    return grants.filter(({ repository = here }) => repository === here).map(({ key }) => key);
  }
}
