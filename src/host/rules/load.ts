/** Finds the rules files, and decides how much of each counts. */
import { childOf } from '../../model/paths';
import type { Rule, RuleLayer } from '../../model/rules';
import { readBaseline, writeBaseline } from './baseline';
import { bareRule, parseRules } from './parse';
import { describeProblem, readSettingsText } from './text';

export const WORKSPACE_RULES = '.scopegate.json';
export const USER_RULES = 'rules.json';

const ADMIN_RULES: Record<string, string> = {
  darwin: '/Library/Application Support/Scopegate/rules.json',
  win32: 'C:/ProgramData/Scopegate/rules.json',
};

export interface LoadOptions {
  stateFolder: string;
  /** Keep what is in force as the last good version. A live gate does; `check` records nothing. */
  remember?: boolean;
  /** The editor does not trust the workspace, so its file can only tighten. */
  untrusted?: boolean;
  /** Judge as if the user had accepted the workspace's file as it stands. Never for a live action. */
  assumeAccepted?: boolean;
  /** In place of the system's location. No variable sets it, since that would lower the floor. */
  adminFile?: string;
}

/** A difference between a workspace's file and what the user accepted. It does not count yet. */
export interface Loosening {
  change: 'added' | 'removed';
  rule: Rule;
}

export interface LoadedRules {
  layer: RuleLayer;
  /** The file as it stands, unless it is broken. This is what `acceptRules` takes. */
  written?: Rule[];
  pending: Loosening[];
  /** Why the file as it stands cannot be used: "line 3, column 5: A comma is missing." */
  problem?: string;
}

type Place = Pick<RuleLayer, 'source' | 'file' | 'root'>;

function adminRulesFile(): string {
  return ADMIN_RULES[process.platform] ?? '/etc/scopegate/rules.json';
}

export function loadRules(roots: string[], options: LoadOptions): LoadedRules[] {
  const places: Place[] = [
    { source: 'admin', file: options.adminFile ?? adminRulesFile() },
    { source: 'user', file: childOf(options.stateFolder, USER_RULES) },
    ...roots.map((root): Place => ({ source: 'workspace', file: childOf(root, WORKSPACE_RULES), root })),
  ];
  return places.map((place) => {
    try {
      return load(place, options);
    } catch (error) {
      const problem = (error as Error).message;
      return { layer: { ...place, rules: readRules(place.file).written ?? [], broken: problem }, pending: [], problem };
    }
  });
}

/** Only for a person's own decision. Pass the rules that they were shown, so that a later edit does not ride along. */
export function acceptRules(stateFolder: string, file: string, rules: Rule[]): void {
  writeBaseline(stateFolder, file, rules);
}

export function isSameRule(a: Rule, b: Rule): boolean {
  return a.stance === b.stance && a.subject === b.subject && a.match === b.match;
}

function load(place: Place, options: LoadOptions): LoadedRules {
  const baseline = readBaseline(options.stateFolder, place.file);
  const { written, problem, exists } = readRules(place.file);
  const isWorkspace = place.source === 'workspace';
  const counting = (rules: Rule[]): Rule[] =>
    isWorkspace && options.untrusted ? rules.filter(({ stance }) => stance !== 'allow') : rules;
  if (!written) {
    const layer = baseline ? { ...place, rules: counting(baseline) } : { ...place, rules: [], broken: problem };
    return { layer, pending: [], problem };
  }
  const pending = isWorkspace && !options.assumeAccepted ? loosenings(baseline ?? [], written) : [];
  const rules = [
    ...written.filter((rule) => !pending.some((loosening) => loosening.rule === rule)),
    ...pending.filter(({ change }) => change === 'removed').map(({ rule }) => rule),
  ];
  if (options.remember && (exists || baseline) && JSON.stringify(rules) !== JSON.stringify(baseline)) {
    writeBaseline(options.stateFolder, place.file, rules);
  }
  return { layer: { ...place, rules: counting(rules) }, written, pending };
}

function readRules(file: string): { written?: Rule[]; problem?: string; exists: boolean } {
  try {
    const text = readSettingsText(file);
    if (text === undefined) return { written: [], exists: false };
    const { rules, problems } = parseRules(text);
    if (problems[0]) return { problem: describeProblem(text, problems[0]), exists: true };
    return { written: rules.map(bareRule), exists: true };
  } catch (error) {
    return { problem: (error as Error).message, exists: true };
  }
}

function loosenings(accepted: Rule[], written: Rule[]): Loosening[] {
  const has = (rules: Rule[], rule: Rule): boolean => rules.some((other) => isSameRule(rule, other));
  const added = written.filter((rule) => rule.stance === 'allow' && !has(accepted, rule));
  const removed = accepted.filter(
    (rule) => rule.stance !== 'allow' && !has(written, rule) && !has(written, { ...rule, stance: 'deny' }),
  );
  return [
    ...added.map((rule): Loosening => ({ change: 'added', rule })),
    ...removed.map((rule): Loosening => ({ change: 'removed', rule })),
  ];
}
