import { join } from 'node:path';
import { expect } from 'vitest';
import { acceptRules, loadRules } from '../../src/host/rules/load';
import { confined, test, textOf, userRules } from '../support/confine/test';

test('a run gets the same sandbox from a window as from itself', async ({ world }) => {
  userRules(world, { allow: { write: ['../blog/**'] }, deny: { read: ['src/cart.ts'] } });
  const script = 'cut -d " " -f 5,6 /proc/self/mountinfo; tr "\\0" "\\n" < /run/scopegate/settings';
  // The first run makes the caches that the next ones find.
  await confined(world, 'true');
  const withWindow = await confined(world, script);
  expect(withWindow.stdout).toContain('/src/cart.ts ro');
  await world.window.close();
  expect(await confined(world, script)).toEqual(withWindow);
});

test('in an untrusted window, the workspace’s rules open nothing', async ({ world }) => {
  const { stateFolder, files } = world;
  files.write({ '.scopegate.json': '{ "allow": { "write": ["../blog/**"] } }' });
  const { layer, written = [] } = loadRules([files.workspace], { stateFolder })[2];
  acceptRules(stateFolder, layer.file, written);
  for (const trusted of [false, true]) {
    world.trusted = trusted;
    await confined(world, 'echo new > ../blog/new.txt');
    expect(textOf(world, '../blog/new.txt')).toBe(trusted ? 'new\n' : undefined);
  }
});

test('a secret on a mount that the window cannot see is hidden too', async ({ world }) => {
  const { files, packageRoot } = world;
  files.write({ '~/disk/.env': 'KEY=made-up\n', '~/disk/plain.txt': 'plain\n', 'mounted/.keep': '' });
  const mounts = ['--dev-bind', '/', '/', '--bind', files.path('~/disk'), files.path('mounted')];
  const run = [process.execPath, join(packageRoot, 'dist/cli.js'), 'run', 'cat', 'mounted/plain.txt', 'mounted/.env'];
  expect(await world.spawn('bwrap', [...mounts, ...run])).toMatchObject({ code: 1, stdout: 'plain\n' });
});
