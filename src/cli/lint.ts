/** `scopegate lint`: mistakes in rules files and in other tools' allow lists. */
import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { lint } from '../audit/lint/index';
import { findingOf, type LintFinding, type LintReport } from '../audit/lint/report';
import { listsInHome, listsInProject, readList } from '../audit/lists/index';
import { Trial } from '../audit/trial';
import { createFacts } from '../host/facts';
import { USER_RULES, WORKSPACE_RULES } from '../host/rules/load';
import { decode } from '../host/rules/text';
import { portablePath, realPath, scopeFor } from '../host/scope';
import { count } from '../model/narration';
import { childOf, isWithin } from '../model/paths';
import { visible } from '../model/visible';
import { UsageError } from './usage';
import { readNamedFile, workspaceScope } from './workspace';

export const help = `Usage: scopegate lint [OPTION]... [FILE]...

Finds mistakes in a Scopegate rules file, or in the allow list of Claude Code, Codex, Gemini CLI, Cursor or VS Code.
With no file, it checks those of the project that you are in.

  --workspace DIR   The project that the rules are about. By default, the one that holds the file
  --user            Also check your own rules, and the agents' lists in your home
  --stdin           Take the text of the one FILE from standard input
  --json            Print the findings as JSON, with their fixes

Exit code: 0 no finding, 1 findings, 2 error. A hint is no finding.`;

const OPTIONS = {
  workspace: { type: 'string' },
  user: { type: 'boolean' },
  stdin: { type: 'boolean' },
  json: { type: 'boolean' },
} as const;

/** What follows a project's root in the path of one of its lists. */
const IN_PROJECT = /\/(\.scopegate\.json|\.(claude|codex|gemini|cursor|vscode)\/((rules|policies)\/)?[^/]+)$/;

export function run(args: string[]): number {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.stdin && positionals.length !== 1) throw new UsageError('--stdin needs the name of one file.');
  const scope = workspaceScope(values.workspace === undefined ? undefined : [values.workspace]);
  const facts = createFacts({ env: process.env });
  const here = new Trial(scope.roots[0] ?? realPath('.'), scope, facts);
  const present = (file: string): string[] => (facts.entry(file) ? [file] : []);
  const files = [
    ...(positionals.length > 0
      ? positionals.map((file) => portablePath(resolve(file)))
      : [...present(childOf(here.root, WORKSPACE_RULES)), ...listsInProject(here.root, facts)]),
    ...(values.user ? [...present(childOf(scope.stateFolder, USER_RULES)), ...listsInHome(here.places, facts)] : []),
  ];
  const report: LintReport = { files: [], findings: [], hints: [] };
  for (const file of new Set(files)) {
    const text = values.stdin ? decode(readFileSync(0)) : readNamedFile(file);
    const project =
      values.workspace === undefined && IN_PROJECT.test(file) ? realPath(file.replace(IN_PROJECT, '/')) : undefined;
    const trial =
      project && !isWithin(scope.home, project) ? new Trial(project, scopeFor([project], process.env), facts) : here;
    const list = readList(file, text, scope.home);
    report.files.push({ file, tool: list.tool, rules: list.entries.length });
    for (const remark of lint(list, text, trial)) {
      (remark.severity === 'hint' ? report.hints : report.findings).push(findingOf(remark, file, text));
    }
  }
  console.log(values.json ? JSON.stringify(report) : describe(report));
  return report.findings.length > 0 ? 1 : 0;
}

function describe({ files, findings, hints }: LintReport): string {
  if (files.length === 0) return 'There is no rules file or allow list here, so the default scope applies.';
  const name = (file: string): string => (relative('.', file).startsWith('..') ? file : relative('.', file));
  const line = ({ file, line, column, severity, message, code }: LintFinding): string =>
    visible(`${name(file)}:${line}:${column}: ${severity}: ${message} [${code}]`).replaceAll('\n', ' ⏎ ');
  const rules = files.reduce((sum, file) => sum + file.rules, 0);
  const total = findings.length > 0 ? count(findings.length, 'finding') : 'No finding';
  return [
    ...findings.map(line),
    ...hints.map(line),
    `${total} in ${count(rules, 'rule')} of ${count(files.length, 'file')}.`,
  ].join('\n');
}
