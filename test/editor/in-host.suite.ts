/** Runs inside the extension host, started by in-host.test.ts. */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { Terminal } from '../support/editor/terminal';

export async function run(): Promise<void> {
  const extension = vscode.extensions.getExtension('scopegate.scopegate');
  assert.equal(await extension.activate(), undefined, 'Other extensions must get no handle on the gate.');

  const registered = await vscode.commands.getCommands(true);
  const contributed = extension.packageJSON.contributes.commands.map(({ command }) => command);
  assert.deepEqual(
    contributed.filter((id) => !registered.includes(id)),
    [],
  );

  const here = { run: async (body, ...args) => body(vscode, {}, ...args) };
  for (const shell of ['bash', 'zsh']) {
    const terminal = await Terminal.open(here, { shell });
    assert.equal((await terminal.run(`touch inside-${shell}`)).exitCode, 0);
    assert.equal((await terminal.run(`touch ../unanswered-${shell}`)).exitCode, 126);
    assert.equal((await terminal.run(`touch vendor/denied-${shell}`)).exitCode, 126);
  }
  writeFileSync(vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, 'suite-passed').fsPath, '');
}
