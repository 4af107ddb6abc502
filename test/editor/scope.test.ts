/** What a person can do to the scope: modes, tasks, locks and rules files. */
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { writeFiles } from '../../scripts/editor/profile.mjs';
import { test } from '../support/editor/editor';
import { recordsOf } from '../support/editor/history';

test('each mode shows in the status bar, and does what it says', async ({ editor, window }) => {
  const terminal = await window.terminal();
  const change = async (button: string, shown: RegExp) => {
    await window.statusBar.click();
    await window.pick('Change Mode');
    await window.pick(button);
    await window.confirm(button);
    await expect.poll(() => window.statusBar.innerText()).toMatch(shown);
  };

  await change('Watch Only', /Watching only/);
  expect(await terminal.run('touch ../other/watched')).toMatchObject({ exitCode: 0 });
  await expect.poll(() => recordsOf(editor, 'watched')).toMatchObject([{ verdict: 'ask', by: 'watch' }]);
  await change('Pause for 5 Minutes', /Paused until \d/);
  expect(await terminal.run('touch ../other/paused')).toMatchObject({ exitCode: 0 });

  await window.command('scopegate.denyEverything');
  await window.statusBar.getByText('Denying everything').waitFor();
  expect(await terminal.run('touch halted')).toMatchObject({ exitCode: 126 });
  expect(existsSync(join(editor.workspace, 'halted'))).toBe(false);
  await window.screenshot('denying everything');
  await change('Enforce', /Scopegate$/);
  expect(await terminal.run('git status')).toMatchObject({ exitCode: 0 });
});

test("a file is locked and unlocked from the Explorer's menu", async ({ editor, window }) => {
  const terminal = await window.terminal();
  const badge = window.page.locator('.explorer-folders-view [aria-label*="Locked against agents"]');
  await window.fromExplorer('README.md', 'Lock Against Agents');
  await badge.waitFor();
  expect(await terminal.run('echo locked >> README.md')).toMatchObject({
    exitCode: 126,
    output: expect.stringMatching(/lock/i),
  });
  await window.screenshot('locked');

  await window.fromExplorer('README.md', 'Unlock for Agents');
  await window.confirm('Unlock');
  await badge.waitFor({ state: 'detached' });
  expect(await terminal.run('echo free >> README.md')).toMatchObject({ exitCode: 0 });
  expect(readFileSync(join(editor.workspace, 'README.md'), 'utf8')).toMatch(/^(?!.*locked).*free\n$/s);
});

test("a task is set from the Explorer's menu, widened by an answer, and cleared", async ({ editor, window }) => {
  // A second live session, so that there is always a choice to make.
  await (await window.terminal()).run('true');
  const terminal = await window.terminal({ env: { ROO_ACTIVE: 'true' } });
  await terminal.run('true');
  await window.fromExplorer('docs', 'Limit the Agent');
  await window.pick('Roo');
  await window.taskItem.getByText('docs/**').waitFor();
  expect(await terminal.run('touch docs/in-task.md')).toMatchObject({ exitCode: 0 });

  const call = terminal.run('touch src/beyond-task.ts');
  await window.answer(/beyond-task.*task/, 'More…');
  await window.pick('Add to Task');
  await window.confirm('Add to Task');
  expect(await call).toMatchObject({ exitCode: 0 });
  expect(existsSync(join(editor.workspace, 'src/beyond-task.ts'))).toBe(true);

  await window.taskItem.getByText('and 1 more').click();
  await window.pick('Roo');
  await window.quickPick.getByText('Clear the Task').waitFor();
  await window.screenshot('task');
  await window.pick('Clear the Task');
  await window.confirm('Clear the Task');
  await window.taskItem.waitFor({ state: 'hidden' });
  expect(await terminal.run('touch src/no-task.ts')).toMatchObject({ exitCode: 0 });
});

test('a rules file loosens once it is accepted, and a broken one is reported and loosens nothing', async ({
  editor,
  window,
}) => {
  const rules = (text: string) => writeFiles(editor.workspace, { '.scopegate.json': text });
  const press = (name: string) => window.sheet.getByRole('button', { name }).click();
  writeFiles(editor.home, { 'code/shared/a.txt': 'shared text' });
  const terminal = await window.terminal();

  rules('{ "allow": { "read": ["../shared/**"] }, "deny": { "write": ["frozen"] } }');
  await window.answer('gives agents more room', 'Review');
  await window.sheet.getByText('../shared/**').first().waitFor();
  await press('Not Now');
  const call = terminal.run('cat ../shared/a.txt');
  await window.answer('shared/a.txt', 'Deny');
  await call;
  await window.command('scopegate.reviewRules');
  await press('Accept');
  await window.toast('The new rules are in force').waitFor();
  expect((await terminal.run('cat ../shared/a.txt')).output).toContain('shared text');

  rules('{\n  "allow": {}\n  "ask": {}\n}');
  await window.answer(/line 3, column 3: A comma is missing. Its last good version/, 'Open');
  await expect.poll(() => window.run((vscode) => vscode.window.activeTextEditor?.selection.start.line)).toBe(2);
  expect(await terminal.run('touch frozen')).toMatchObject({ exitCode: 126 });

  rmSync(join(editor.workspace, '.scopegate.json'));
  await window.answer('gives agents more room', 'Review');
  await window.sheet.getByText('frozen').first().waitFor();
  await press('Accept');
});

test('the rules file gets completions from its schema', async ({ editor, window }) => {
  writeFiles(editor.workspace, { 'docs/.scopegate.json': '{ "deny": {  } }' });
  const completions = () =>
    window.run(
      async (vscode, _, path) => {
        const { uri } = await vscode.workspace.openTextDocument(path);
        const list = await vscode.commands.executeCommand(
          'vscode.executeCompletionItemProvider',
          uri,
          new vscode.Position(0, 12),
        );
        return list.items.map(({ label }) => label);
      },
      join(editor.workspace, 'docs/.scopegate.json'),
    );
  await expect.poll(completions).toEqual(expect.arrayContaining(['read', 'write', 'connect', 'run', 'tool']));
});
