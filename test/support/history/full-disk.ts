/**
 * `full-disk PACKAGE STATE` fills the small disk that STATE is on, sends commands through a real gate, and prints what
 * became of each as JSON.
 */
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Layout } from '../../../src/history/layout';
import { undo } from '../../../src/history/undo';
import { verify } from '../../../src/history/verify';
import { until, World } from '../gate/world';

const [packageRoot, stateFolder] = process.argv.slice(2);
const ballast = join(stateFolder, 'ballast');

function fillDisk(): void {
  for (let blocks = 0; blocks < 10_000; blocks++) {
    try {
      appendFileSync(ballast, Buffer.alloc(4096));
    } catch {
      return;
    }
  }
  throw new Error(`${stateFolder} is not on a small disk.`);
}

async function main(): Promise<void> {
  const world = new World(packageRoot, { env: { SCOPEGATE_HOME: stateFolder } });
  const read = (name: string) => readFileSync(world.files.path(name), 'utf8');
  const layout = new Layout(stateFolder);
  await world.open();
  await world.run('echo first > docs/api.md');
  const [{ session, of }] = (await until(() => world.events('result').length > 0 && world.events('result'))) || [];
  world.files.write({ 'docs/api.md': 'later work\n' });
  fillDisk();

  const overwrite = world.run('echo new > README.md');
  const question = await world.answer('deny');
  const denied = { code: (await overwrite).code, readme: read('README.md') };
  // Enough records to use up the log's last block.
  const reads = [];
  for (let index = 0; index < 8; index++) reads.push((await world.run('cat README.md')).code);
  const approved = world.run('echo new > README.md');
  await world.answer('once');
  await approved;
  const undoError = await undo(layout, { session, id: of }, 'all').catch(({ message }) => message);

  rmSync(ballast);
  console.log(
    JSON.stringify({
      findings: question.findings.map(({ rule, message }) => ({ rule, message })),
      denied,
      reads,
      approved: read('README.md'),
      undo: { error: undoError, file: read('docs/api.md') },
      errors: world.errors.map(({ message }) => message),
      withRoom: await world.fate(world.run('echo newer > README.md')),
      problems: (await verify(layout, 'full')).problems,
    }),
  );
  await world.end();
}

void main();
