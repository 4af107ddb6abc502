import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { writeFiles } from '../../scripts/editor/profile.mjs';
import { test } from '../support/editor/editor';

test('an edit that no hook held is seen afterwards, and is kept or reverted by a click', async ({ editor, window }) => {
  const { workspace } = editor;
  const [name, own] = ['.github/workflows/seen.yml', '.github/workflows/typed.yml'];
  const read = (file: string) => readFileSync(join(workspace, file), 'utf8');
  onTestFinished(() => {
    for (const made of ['.github', '.scopegate.json']) rmSync(join(workspace, made), { recursive: true, force: true });
  });
  writeFiles(workspace, { [name]: 'not committed\n', [own]: '' });
  const terminal = await window.terminal({ shell: 'bash' });
  await terminal.run('git status');
  // The first copies are taken in the background.
  await expect
    .poll(
      async () => {
        writeFiles(workspace, { [`.github/workflows/ready-${Date.now()}.yml`]: '' });
        return window.toast('ready-').count();
      },
      { interval: 1500 },
    )
    .toBeGreaterThan(0);
  await window.command('notifications.clearAll');
  // If an earlier test left the watcher on, it has seen these files being made.
  const earlier = editor.cli('log').split('\n');

  await window.run(
    async (vscode, _, file) => void (await vscode.window.showTextDocument(vscode.Uri.file(file))),
    join(workspace, own),
  );
  await window.page.locator('.editor-instance .view-lines').click();
  await window.page.keyboard.type('mine', { delay: 50 });
  await window.command('workbench.action.files.save');
  await expect.poll(() => read(own)).toBe('mine');

  await window.run((vscode) => vscode.commands.executeCommand('scopegate.createRules'));
  expect(read('.scopegate.json')).toContain('"version"');

  writeFiles(workspace, { [name]: 'kept\n', 'src/ordinary.ts': '' });
  expect(await window.toast('seen.yml').innerText()).toMatch(/Seen afterwards, author unknown.*was modified.*Cline/);
  await window.screenshot('seen afterwards');
  await window.answer('seen.yml', 'Keep');
  await expect.poll(() => window.toast('seen.yml').count()).toBe(0);

  rmSync(join(workspace, name));
  await window.toast('seen.yml was deleted').waitFor();
  expect(existsSync(join(workspace, name))).toBe(false);
  await window.answer('seen.yml was deleted', 'Revert');
  await expect.poll(() => existsSync(join(workspace, name)) && read(name)).toBe('kept\n');
  const log = editor
    .cli('log')
    .split('\n')
    .filter((line) => !earlier.includes(line))
    .join('\n');
  expect(log).toContain('Its author is unknown');
  expect(log).not.toMatch(/typed\.yml|ordinary\.ts|Create \.scopegate\.json/);
  rmSync(join(workspace, 'src/ordinary.ts'));
});
