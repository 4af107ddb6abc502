/** `npm run bench:history [-- --events N --sessions many|one]`: append time, and the panel's speed and memory, as history grows. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Layout } from '../../src/history/layout';
import { fill, timeAppends } from './events';
import type { Figures } from './window';

/** Events in a session. */
const SHAPES = { many: 1000, one: Number.POSITIVE_INFINITY };
const TIMED_APPENDS = 2000;
const RUNS = 3;

const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

function openWindow(folder: string): Figures {
  const program = join(import.meta.dirname, 'window.mjs');
  return JSON.parse(
    execFileSync(process.execPath, [program, folder], { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }),
  );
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

const options = {
  events: { type: 'string', multiple: true, default: ['100000', '1000000'] },
  sessions: { type: 'string', multiple: true, default: Object.keys(SHAPES) },
} as const;
const { events, sessions } = parseArgs({ options }).values;
row(
  'Events',
  'Sessions',
  'Append, median / p99',
  'Caches',
  'First paint',
  'Common word',
  'Rarest word',
  'Added memory',
);
row(...Array(8).fill('---'));
for (const shape of sessions) {
  for (const size of events.map(Number)) {
    const folder = mkdtempSync(join(tmpdir(), 'scopegate-bench-'));
    try {
      const perSession = Math.min(SHAPES[shape], size);
      fill(new Layout(folder), size, perSession);
      const times = timeAppends(folder, Math.ceil(size / perSession) - 1, TIMED_APPENDS);
      const append = `${percentile(times, 0.5).toFixed(2)} / ${percentile(times, 0.99).toFixed(2)} ms`;
      const cold = openWindow(folder);
      const warm = Array.from({ length: RUNS }, () => openWindow(folder));
      row(size.toLocaleString('en'), shape, append, 'built', ...cells(warm));
      row('', '', '', 'none', ...cells([cold]));
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}
console.log(`\nLoad average: ${loadavg()[1].toFixed(1)}`);
