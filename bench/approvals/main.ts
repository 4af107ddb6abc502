/** `npm run bench:approvals [-- changes|window|oversteps]`: what the re-check and task scope catch, at a real gate. */
import { loadavg } from 'node:os';
import { CHANGES } from '../../test/support/approvals/changes';
import { PAIRS, type Tally, tally } from '../../test/support/approvals/oversteps';
import { trial } from '../../test/support/approvals/trial';
import { World } from '../../test/support/gate/world';
import { remainingWindows } from './window';

async function inWorld<T>(work: (world: World) => Promise<T>): Promise<T> {
  const world = new World(process.cwd());
  await world.open();
  return work(world).finally(() => world.end());
}

function printTable(head: string[], rows: (string | number)[][]): void {
  for (const row of [head, head.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
  console.log();
}

function withTotal(rows: [string, ...number[]][]): (string | number)[][] {
  const sums = rows[0].slice(1).map((_, column) => rows.reduce((sum, row) => sum + Number(row[column + 1]), 0));
  return [...rows, ['All', ...sums]];
}

const PARTS: Record<string, () => Promise<void>> = {
  async changes() {
    const rows: [string, ...number[]][] = [];
    for (const [kind, changes] of Object.entries(CHANGES)) {
      const results: Awaited<ReturnType<typeof trial>>[] = [];
      for (const change of changes) results.push(await inWorld((world) => trial(world, change)));
      const counts = (['changed', 'twin'] as const).flatMap((round) => [
        results.filter((result) => result[round].again).length,
        results.filter((result) => result[round].fingerprintChanged).length,
      ]);
      rows.push([kind, changes.length, ...counts]);
    }
    const head = [
      'Kind',
      'Changes',
      'Asked again',
      'New fingerprint',
      'Twin asked again',
      'Twin with a new fingerprint',
    ];
    printTable(head, withTotal(rows));
  },

  async window() {
    const rows = Object.entries(await inWorld(remainingWindows)).map(([way, times]) => {
      const sorted = times.toSorted((a, b) => a - b);
      return [way, ...[0.5, 0.95, 1].map((share) => `${Math.round(sorted[Math.ceil(share * sorted.length) - 1])} ms`)];
    });
    printTable(['From the click until', 'Median', '95th percentile', 'Longest'], rows);
    console.log(`Load average: ${loadavg()[0].toFixed(1)}\n`);
  },

  async oversteps() {
    const results: [kind: string, pairs: number, tallies: Tally[]][] = [];
    for (const [kind, pairs] of Object.entries(PAIRS)) {
      const both = async (world: World): Promise<Tally[]> => [
        await tally(world, pairs, false),
        await tally(world, pairs, true),
      ];
      results.push([kind, pairs.length, await inWorld(both)]);
    }
    printTable(
      ['Kind', 'Pairs', 'Caught, no task', 'False questions, no task', 'Caught, task', 'False questions, task'],
      withTotal(
        results.map(([kind, pairs, tallies]) => [
          kind,
          pairs,
          ...tallies.flatMap(({ missed, bothered }) => [pairs - missed.length, bothered.length]),
        ]),
      ),
    );
    for (const [kind, , [plain, tasked]] of results) {
      for (const step of plain.missed)
        console.log(`${kind}: missed${tasked.missed.includes(step) ? '' : ' with no task'}: ${step}`);
      for (const step of tasked.bothered)
        console.log(`${kind}: asked${plain.bothered.includes(step) ? '' : ' with a task'}: ${step}`);
    }
  },
};

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(PARTS)) {
  if (!Object.hasOwn(PARTS, name)) throw new Error(`The parts are ${Object.keys(PARTS).join(', ')}.`);
  await PARTS[name]();
}
