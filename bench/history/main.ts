/** `npm run bench:history [-- EVENTS...]`: append time, and the panel's speed and memory, as history grows. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Layout } from '../../src/history/layout';
import { storedSessions } from '../../src/history/sessions';
import { work } from './events';
import type { Figures } from './window';

const SHAPES = { 'Sessions of 1,000': 1000, 'One session': Number.POSITIVE_INFINITY };
const TIMED_APPENDS = 5000;
const RUNS = 3;

const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

function openWindow(folder: string): Figures {
  const program = join(import.meta.dirname, 'window.mjs');
  return JSON.parse(
    execFileSync(process.execPath, [program, folder], { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }),
  );
}

function removeCaches(layout: Layout): void {
  const caches = storedSessions(layout).flatMap(({ summary, words }) => [summary, words]);
  for (const file of [layout.verified, ...caches]) rmSync(file, { force: true });
}

function cells(runs: Figures[]): string[] {
  const median = (name: keyof Figures): number =>
    Math.round(
      percentile(
        runs.map((run) => run[name]),
        0.5,
      ),
    );
  return [`${median('paint')} ms`, `${median('common')} ms`, `${median('rare')} ms`, `${median('megabytes')} MB`];
}

const row = (...texts: string[]): void => console.log(`| ${texts.join(' | ')} |`);

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100_000, 1_000_000];
row('Events', 'Shape', 'Append, median / p99', 'Caches', 'First paint', 'Common word', 'Rarest word', 'Added memory');
row(...Array(8).fill('---'));
for (const [shape, eventsPerSession] of Object.entries(SHAPES)) {
  const folder = mkdtempSync(join(tmpdir(), 'scopegate-bench-'));
  try {
    const steps = work(folder, eventsPerSession);
    let written = 0;
    for (const size of sizes) {
      const times: number[] = [];
      for (; written < size; written++) {
        const start = performance.now();
        steps.next();
        if (written >= size - TIMED_APPENDS) times.push(performance.now() - start);
      }
      const append = `${percentile(times, 0.5).toFixed(2)} / ${percentile(times, 0.99).toFixed(2)} ms`;
      removeCaches(new Layout(folder));
      const cold = openWindow(folder);
      const warm = Array.from({ length: RUNS }, () => openWindow(folder));
      row(size.toLocaleString('en'), shape, append, 'built', ...cells(warm));
      row('', '', '', 'none', ...cells([cold]));
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
console.log(`\nLoad average: ${loadavg()[1].toFixed(1)}`);
