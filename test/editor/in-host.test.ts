import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { installExtensions } from '../../scripts/editor/launch.mjs';
import { createProfile, createRepository } from '../../scripts/editor/profile.mjs';
import { ROOT } from '../../scripts/run.mjs';
import { setup } from '../support/editor/editor';

test('runTests on the unpacked .vsix: allowed, unanswered and denied commands in bash and zsh', async () => {
  const editor = setup.editors.quick;
  const profile = createProfile({ 'scopegate.answerSeconds': 1 });
  onTestFinished(profile.remove);
  const folder = join(profile.home, 'code/app');
  createRepository(profile, folder, { '.scopegate.json': '{ "deny": { "write": ["vendor"] } }', 'vendor/kept': '' });
  installExtensions(editor, profile, setup.vsix);
  const unpacked = join(
    profile.extensions,
    readdirSync(profile.extensions).find((name) => name.startsWith('scopegate.')),
  );
  const suite = join(unpacked, 'suite.js');
  const entryPoints = [join(import.meta.dirname, 'in-host.suite.ts')];
  await build({ entryPoints, outfile: suite, bundle: true, platform: 'node', external: ['vscode'] });

  const cleared = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  await runTests({
    vscodeExecutablePath: editor.cli ?? join(ROOT, 'test/support/editor/stand-in.mjs'),
    extensionDevelopmentPath: unpacked,
    extensionTestsPath: suite,
    extensionTestsEnv: {
      ...cleared,
      ...profile.env,
      SCOPEGATE_TEST_STAND_IN: JSON.stringify({ editor, profile, folder }),
    },
    launchArgs: [folder, '--wait', `--user-data-dir=${profile.userData}`, `--extensions-dir=${profile.extensions}`],
  });

  expect(readdirSync(folder)).toEqual(expect.arrayContaining(['inside-bash', 'inside-zsh', 'suite-passed']));
  expect(readdirSync(join(folder, '..'))).toEqual(['app']);
  expect(readdirSync(join(folder, 'vendor'))).toEqual(['kept']);
});
