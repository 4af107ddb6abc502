/**
 * `npm run bench:verdicts -- FILE [--checkouts DIR] [--keep DIR] [--rows OUT] [--only NAME] [--quick]`: how often recorded
 * actions interrupt, and how long each takes to judge. No action is run. `--keep` reuses workspaces between runs, `--rows`
 * writes each verdict, and `--quick` judges once and times nothing apart.
 */
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Earlier, type Judgement, judge } from '../../src/gate/judge';
import { createFacts } from '../../src/host/facts';
import { scopeFor } from '../../src/host/scope';
import type { Action, FileOperation, ShellName } from '../../src/model/action';
import type { RuleFacts } from '../../src/model/rules';
import { type Place, placeFor } from './workspaces';

type Row = { source: string; session: string; cwd?: string } & (
  | { kind: 'command'; command: string; shell?: ShellName }
  | { kind: 'file'; op: FileOperation['op']; path: string }
);

interface Judged {
  row: Row;
  judgement: Judgement;
  milliseconds: number;
}

/** A judgement with nothing cached may start git, so only a sample is timed that way. */
const COLD_SAMPLE = 10;

const text = { type: 'string' } as const;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { checkouts: text, keep: text, rows: text, only: text, quick: { type: 'boolean' } },
});

function actionOf(row: Row, { home, workspace }: Place): Action {
  const fill = (text: string): string => text.replaceAll('{WS}', workspace).replaceAll('{HOME}', home);
  const cwd = fill(row.cwd ?? '{WS}');
  return row.kind === 'command'
    ? { kind: 'command', command: fill(row.command), cwd, shell: row.shell ?? 'bash' }
    : { kind: 'file', cwd, files: [{ op: row.op, path: fill(row.path) }] };
}

function* replay(rows: Row[], place: Place, facts: () => RuleFacts): Generator<Judged> {
  const scope = scopeFor([place.workspace], place.env);
  const sessions = new Map<string, Earlier | undefined>();
  for (const row of rows) {
    const action = actionOf(row, place);
    const start = performance.now();
    const judgement = judge(action, { scope, facts: facts(), earlier: sessions.get(row.session) });
    const milliseconds = performance.now() - start;
    sessions.set(row.session, judgement.after);
    yield { row, judgement: { ...judgement, facts: [], after: undefined }, milliseconds };
  }
}

/** Those that still interrupt someone who chooses "Always" whenever it is offered. */
function stillAsked(judged: Judged[]): Judged[] {
  const saved = new Set<string>();
  return judged.filter(({ judgement: { verdict, grants } }) => {
    const isCovered = grants.length > 0 && grants.every(({ key }) => saved.has(key));
    for (const { key } of grants) saved.add(key);
    return verdict.decision !== 'allow' && !isCovered;
  });
}

function printRates(judged: Judged[], again: Set<Judged>): void {
  console.log('| Actions | Count | No answers | Answers remembered |\n|---|---|---|---|');
  const kindOf = ({ row }: Judged): string =>
    row.kind === 'file' ? 'Edits' : row.shell === 'powershell' ? 'PowerShell commands' : 'Commands';
  for (const kind of new Set(judged.map(kindOf))) {
    const all = judged.filter((one) => kindOf(one) === kind);
    const share = (test: (one: Judged) => boolean): string =>
      `${((100 * all.filter(test).length) / all.length).toFixed(2)}%`;
    const asks = share(({ judgement }) => judgement.verdict.decision !== 'allow');
    console.log(`| ${kind} | ${all.length} | ${asks} | ${share((one) => again.has(one))} |`);
  }
}

/** Verdicts that were kept would add to the time that the collector takes. */
function timesOf(judged: Iterable<Judged>): number[] {
  return Array.from(judged, ({ milliseconds }) => milliseconds);
}

function printTimes(runs: Record<string, number[]>): void {
  console.log('\n| Facts | Median | p99 | Slowest |\n|---|---|---|---|');
  for (const [name, taken] of Object.entries(runs).filter(([, { length }]) => length > 0)) {
    const times = taken.toSorted((a, b) => a - b);
    const at = (share: number): string => `${times[Math.floor((times.length - 1) * share)]?.toFixed(2)} ms`;
    console.log(`| ${name} | ${at(0.5)} | ${at(0.99)} | ${at(1)} |`);
  }
}

function describe(one: Judged, again: Set<Judged>): string {
  const { verdict, grants } = one.judgement;
  const reasons = verdict.findings.slice(0, 20).map(({ rule, message, grants }) => [rule, message, grants[0]?.key]);
  const { decision } = verdict;
  const keys = grants.map(({ key }) => key);
  return JSON.stringify({ ...one.row, decision, again: again.has(one), ms: one.milliseconds, reasons, keys });
}

const [file] = positionals;
if (!file) throw new Error('Name a file of recorded actions. docs/benchmarks.md has its format.');
const rows: Row[] = readFileSync(file, 'utf8')
  .split('\n')
  .flatMap((line) => (line ? [JSON.parse(line)] : []))
  .filter(({ source }) => source.includes(flags.only ?? ''));
if (flags.keep) mkdirSync(flags.keep, { recursive: true });
const scratch = realpathSync(flags.keep ?? mkdtempSync(join(tmpdir(), 'scopegate-bench-')));
try {
  const [first, warm, cold]: [Judged[], number[], number[]] = [[], [], []];
  const again = new Set<Judged>();
  for (const source of new Set(rows.map((row) => row.source))) {
    const place = placeFor(source, scratch, flags.checkouts);
    const own = rows.filter((row) => row.source === source);
    const fresh = (): RuleFacts => createFacts({ env: place.env });
    const kept = fresh();
    const judged = [...replay(own, place, () => kept)];
    first.push(...judged);
    for (const one of stillAsked(judged)) again.add(one);
    if (flags.quick) continue;
    warm.push(...timesOf(replay(own, place, () => kept)));
    const sample = own.filter((_, index) => index % COLD_SAMPLE === 0);
    cold.push(...timesOf(replay(sample, place, fresh)));
  }
  printRates(first, again);
  printTimes({ 'Warm: all cached': warm, 'First pass of a batch': timesOf(first), 'Cold: none cached': cold });
  if (flags.rows) writeFileSync(flags.rows, first.map((one) => `${describe(one, again)}\n`).join(''));
} finally {
  if (!flags.keep) rmSync(scratch, { recursive: true, force: true });
}
