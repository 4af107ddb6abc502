/** `npm run bench:containment [-- --only REGEX | --overhead]`. A whole run also redraws docs/containment.svg. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../scripts/run.mjs';
import { chartOf } from './chart.mjs';
import { measure } from './measure.mjs';
import { percentile, reportOn, unsound } from './report.mjs';

const args = process.argv.slice(2);
const results = await measure(args);
if (args.includes('--overhead')) {
  const [median, high] = [0.5, 0.95].map((share) => Math.round(percentile(results[0], share)));
  console.log(`Confinement adds ${median} ms at the median, and ${high} ms at the 95th percentile.`);
} else {
  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  writeFileSync(join(ROOT, '.cache/containment.json'), JSON.stringify(results, null, 1));
  console.log(reportOn(results));
  const faults = unsound(results);
  for (const { id, run, arms } of faults)
    console.error(`With no arm, ${id} does not work: ${run}\n${arms.nothing.output}`);
  if (faults.length > 0) process.exitCode = 1;
  else if (args.length === 0) writeFileSync(join(ROOT, 'docs/containment.svg'), chartOf(results));
}
console.log(`\nLoad average: ${loadavg()[1].toFixed(1)}`);
