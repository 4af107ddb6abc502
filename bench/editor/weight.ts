/** `npm run bench:editor`: the packaged extension's size and activation. It runs on the harness of the editor tests. */
import { statSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { setup, startEditor, test } from '../../test/support/editor/editor';
import type { Window } from '../../test/support/editor/window';

const STARTS = 5;
const IDLE_MS = 12_000;

const report = (what: string, figure: string): void => console.log(`| ${what} | ${figure} |`);
const told = (times: number[]): string => `${times.reduce((a, b) => a + b)} ms (${times.join(' + ')})`;

/** The editor's own times for loading the code, calling `activate`, and waiting for it to finish. */
async function activationTimes(window: Window): Promise<number[]> {
  const read = () =>
    window.run(async (vscode) => {
      await vscode.commands.executeCommand('perfview.show');
      const text = vscode.window.activeTextEditor?.document.getText() ?? '';
      return /\| scopegate\.scopegate +\| \w+ +\| (\d+) +\| (\d+) +\| (\d+)/.exec(text)?.slice(1).map(Number);
    });
  await expect.poll(read).toBeDefined();
  return read();
}

test('size', () => report('The .vsix', `${(statSync(setup.vsix).size / 1e6).toFixed(2)} MB`));

test('activation in an idle editor', async () => {
  const { window, stop } = await startEditor({}, { installed: false });
  onTestFinished(stop);
  await window.page.waitForTimeout(IDLE_MS);
  await window.install(setup.vsix);
  await window.statusBar.waitFor();
  report('Activation, on being installed into an idle editor', told(await activationTimes(window)));
});

test('activation while the editor starts', async ({ window }) => {
  const starts: number[][] = [];
  for (let start = 0; start < STARTS; start++) {
    if (start > 0) await window.reload();
    starts.push(await activationTimes(window));
  }
  report('Activation: the first start, then reloads', starts.map(told).join(', '));
});
