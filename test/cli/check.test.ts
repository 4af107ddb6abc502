/** The contract of `scopegate check`, as scripts rely on it. Nothing that is judged here is run. */
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/gate/test';
import type { World } from '../support/gate/world';

const check = (world: World, args: string[], input: string | null = '') =>
  world.spawn(join(world.stateFolder, 'bin/scopegate'), ['check', ...args], { input });
const command = (text: string, more = {}) => JSON.stringify({ kind: 'command', command: text, ...more });
const rowsOf = (output: string) =>
  output
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const batch = async (world: World, lines: string[], args: string[] = []) => {
  const { code, stdout } = await check(world, ['--batch', ...args], lines.join('\n'));
  expect(code).toBe(0);
  return rowsOf(stdout);
};

test('the exit code is the verdict, and nothing is run or recorded', async ({ world }) => {
  const rows: [string[], number][] = [
    [['touch made'], 0],
    [['touch', '../blog/made'], 10],
    [['rm', '-rf', 'src'], 10],
    [['--json', 'touch "$SCOPEGATE_HOME/made"'], 20],
    [['--task', 'docs/**', 'touch docs/made'], 0],
    [['--task', 'docs/**', 'touch lib/made'], 10],
    [['--workspace', '../blog', 'touch made'], 0],
    [['--workspace', 'missing', 'ls'], 2],
    [['--task', '!docs', 'ls'], 2],
    [['--shell', 'tcsh', 'ls'], 2],
    [['--batch', 'ls'], 2],
  ];
  for (const [args, code] of rows) expect((await check(world, args)).code, args.join(' ')).toBe(code);
  expect([world.exists('made'), existsSync(join(world.stateFolder, 'history'))]).toEqual([false, false]);
});

test('a batch answers each line in order, and its grants make the same action pass', async ({ world }) => {
  const edit = JSON.stringify({ id: 'b', kind: 'file', op: 'write', path: '../blog/a.md', cwd: world.files.workspace });
  const [listing, outside, loss] = await batch(world, [command('ls', { id: 1 }), edit, command('rm ideas.md')]);
  expect(listing).toEqual({
    id: 1,
    verdict: 'allow',
    score: 0,
    reasons: [],
    grants: [],
    fingerprint: expect.any(String),
  });
  expect(outside).toMatchObject({ id: 'b', verdict: 'ask', grants: [expect.any(String)] });
  expect(loss).toMatchObject({ id: null, verdict: 'ask', reasons: [{ rule: 'unsaved-work' }], grants: [] });
  expect(await batch(world, [edit], ['--grant', outside.grants[0]])).toMatchObject([{ verdict: 'allow' }]);
});

test('a malformed line is denied with its cause, and the next is still judged', async ({ world }) => {
  const rows = [
    ['{"id":1,', 'not valid JSON'],
    ['[]', 'must be an object'],
    ['null', 'must be an object'],
    ['{"kind":"dance"}', 'must be command, file, fetch or tool'],
    ['{"kind":"command"}', '"command" must be a string'],
    ['{"kind":"file","op":"burn","path":"a"}', 'must be one of read, write, delete'],
    [command('ls', { cwd: 'src' }), 'absolute path'],
    [command('ls\0'), 'NUL'],
  ];
  expect(await batch(world, [...rows.map(([line]) => line), command('ls')])).toMatchObject([
    ...rows.map(([, cause]) => ({
      verdict: 'deny',
      reasons: [{ rule: 'bad-input', message: expect.stringContaining(cause) }],
    })),
    { verdict: 'allow' },
  ]);
});

test('rows of one session build on each other, and other sessions see none of it', async ({ world }) => {
  const link = command('ln -s ../blog near', { session: 'a' });
  const rows = await batch(world, [link, ...['a', 'b'].map((session) => command('mkdir -p near/x', { session }))]);
  expect(rows.slice(1).map(({ verdict }) => verdict)).toEqual(['ask', 'allow']);
});

test('a caller that waits for each answer gets it for the disk as it then is', async ({ world }) => {
  const running = check(world, ['--batch'], null);
  const { stdin, stdout } = running.child;
  stdin.write(`${command('rm lib/money.ts')}\n`);
  await once(stdout, 'data');
  world.files.write({ 'lib/money.ts': 'new work\n' });
  stdin.end(`${command('rm lib/money.ts')}\n`);
  expect(rowsOf((await running).stdout).map(({ verdict }) => verdict)).toEqual(['allow', 'ask']);
});
