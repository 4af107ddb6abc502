/** How long the extension holds up a real editor's extension host, in a home that has seen a month of use. */
import { readFileSync, writeFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { writeFiles } from '../../scripts/editor/profile.mjs';
import { openWindow } from '../../src/server/window';
import { type Editor, setup, startEditor, test } from '../../test/support/editor/editor';
import { HookedAgent } from '../../test/support/editor/hooked-agent';
import { row, unfold } from '../../test/support/editor/panel';
import { addMonthOfUse } from './support/month-of-use';
import { longestBlock } from './support/stopwatch';

const GOAL_MS = 20;
/** Extensions go on starting for a while. */
const SETTLING_MS = 12_000;
/** Else the editor starts a process every few seconds, to look for ports. */
const QUIET_EDITOR = { 'remote.autoForwardPortsSource': 'output' };
const LARGEST_EDIT = 8_000_000;

const times = <T>(length: number, each: (index: number) => T): T[] => Array.from({ length }, (_, index) => each(index));

async function workInScope(editor: Editor, name: string): Promise<void> {
  const agent = new HookedAgent(editor);
  await agent.prompt(`Write the notes on ${name}`);
  for (let round = 0; round < 25; round++) {
    const file = `dist/${name}-${round}.md`;
    const released = [
      await agent.write(file, 'note\n'.repeat(2000)),
      await agent.read(file),
      await agent.run(`wc ${file}`),
    ];
    expect(released).toEqual([true, true, true]);
  }
}

const crowd = (editor: Editor): Promise<unknown> =>
  Promise.all(times(20, (index) => workInScope(editor, `agent-${index}`)));

async function showMenu({ window }: Editor, command: string, text: string): Promise<void> {
  await window.command(`scopegate.${command}`);
  await window.quickPick.getByText(text).first().waitFor();
  await window.command('workbench.action.closeQuickOpen');
}

async function deny({ window }: Editor, call: Promise<boolean>): Promise<void> {
  await window.panel.getByRole('button', { name: 'Deny', exact: true }).click();
  expect(await call).toBe(false);
}

async function useTerminals({ window }: Editor): Promise<void> {
  for (let index = 0; index < 10; index++) expect((await (await window.terminal()).run('ls')).exitCode).toBe(0);
}

function writeManyFiles({ workspace }: Editor, name: string): void {
  writeFiles(workspace, Object.fromEntries(times(5000, (index) => [`dist/${name}-${index}.js`, ''])));
}

type Steps = Record<string, (editor: Editor) => Promise<unknown>>;

/** What the editor's own extensions cost: one loads with the first terminal, and Git hears of each new file. */
const WITHOUT_SCOPEGATE: Steps = {
  'Not installed: idle': () => sleep(SETTLING_MS / 3),
  async 'Not installed: a wait of 40 ms, on purpose'({ window }) {
    await window.run(() => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 40));
    await sleep(100);
  },
  'Not installed: 10 terminals': useTerminals,
  async 'Not installed: 5,000 new files'(editor) {
    writeManyFiles(editor, 'earlier');
    await sleep(SETTLING_MS / 3);
  },
};

const WITH_SCOPEGATE: Steps = {
  async 'The first start'({ window }) {
    // Before any of its code is loaded, the editor has every extension take in the new settings.
    await window.run((vscode, state) => {
      const registered = vscode.extensions.onDidChange(() => {
        registered.dispose();
        if (!process.env.SCOPEGATE_WINDOW) state.restartStopwatch();
      });
    });
    await window.install(setup.vsix);
    await window.statusBar.waitFor();
    await sleep(SETTLING_MS);
  },
  async 'Opening the panel'({ window }) {
    await window.command('scopegate.showPanel');
    await window.panel.getByText('No agent has acted').waitFor();
  },
  async 'Connecting three agents'({ window }) {
    await window.command('scopegate.connectAgents');
    await window.quickPick.getByRole('button', { name: 'OK' }).click();
    await window.confirm('Connect');
    await window.toast('Connected').waitFor();
    await sleep(2000);
  },
  '20 agents, 1,500 actions': crowd,
  async '5 questions, in the background'(editor) {
    await editor.window.setFocused(false);
    const agent = new HookedAgent(editor);
    for (let round = 0; round < 5; round++) {
      const call = agent.run(`touch ../other/${round}`);
      await editor.window.answer(`other/${round}`, 'Deny');
      expect(await call).toBe(false);
    }
    await editor.window.setFocused(true);
  },
  async '5 held edits of 1 MB'(editor) {
    const calls = times(5, (index) => new HookedAgent(editor).write(`../other/large-${index}`, 'line\n'.repeat(2e5)));
    await expect.poll(() => editor.window.questions()).toBe(5);
    for (const left of [4, 3, 2, 1, 0]) {
      await editor.window.panel.getByRole('button', { name: 'Deny', exact: true }).first().click();
      await expect.poll(() => editor.window.questions()).toBe(left);
    }
    expect(await Promise.all(calls)).toEqual(times(5, () => false));
  },
  async 'Showing a held edit of 10,000 lines'(editor) {
    const call = new HookedAgent(editor).write('../other/shown', `${'word '.repeat(8)}\n`.repeat(10_000));
    await editor.window.panel.getByText('Show the edit').click();
    await editor.window.page.locator('.monaco-diff-editor').waitFor();
    await deny(editor, call);
    await editor.window.command('workbench.action.closeAllEditors');
  },
  async 'An edit of 8 MB, the largest'(editor) {
    const line = `${'x'.repeat(78)}\n`;
    expect(await new HookedAgent(editor).write('dist/large.txt', line.repeat(LARGEST_EDIT / 80))).toBe(true);
  },
  async 'A held edit of 8 MB, in Cyrillic'(editor) {
    const line = `${'ж'.repeat(39)}\n`;
    await deny(editor, new HookedAgent(editor).write('../other/largest', line.repeat(LARGEST_EDIT / 80)));
  },
  async 'A held command of 1 MB'(editor) {
    await deny(
      editor,
      new HookedAgent(editor).run(`cat > ../other/notes <<'END'\n${'A line of notes.\n'.repeat(58_000)}END`),
    );
  },
  async 'A held command with 10,000 targets'(editor) {
    await deny(editor, new HookedAgent(editor).run('touch ../other/{1..10000}'));
  },
  async 'A held MCP call with 10,000 records'(editor) {
    const records = times(10_000, (id) => ({ id, title: `Note ${id}`, text: 'A line of notes. '.repeat(3) }));
    await deny(editor, new HookedAgent(editor).use('mcp__notes__delete_notes', { records }));
  },
  async 'Deleting 5,000 files by a glob'(editor) {
    expect(await new HookedAgent(editor).run('rm dist/earlier-*.js')).toBe(true);
  },
  async 'Undoing a session that made 5,000 files'(editor) {
    const agent = new HookedAgent(editor);
    await agent.prompt('Make the pages');
    expect(await agent.run('touch src/page-{1..5000}.md')).toBe(true);
    const session = await unfold(editor.window.panel, 'Make the pages');
    await row(session, 'Changed files').waitFor();
    await session.getByRole('button', { name: 'Undo session' }).click();
    await session.getByRole('button', { name: /^Undo [\d,]+ Changes/ }).click();
    await session.getByText(/^Undid 5,?000 changes/).waitFor();
  },
  async 'Menus of sessions, grants and rules'(editor) {
    await showMenu(editor, 'editTask', 'last active');
    await showMenu(editor, 'manageGrants', 'example.com');
    await showMenu(editor, 'openRules', 'Shared rules');
  },
  async 'A change to the rules'({ window, workspace }) {
    const file = join(workspace, '.scopegate.json');
    writeFileSync(file, readFileSync(file, 'utf8').replace('"deny"', '"allow": { "run": ["bd *"] }, "deny"'));
    await window.answer('more room', 'Review');
    await window.sheet.getByRole('button', { name: 'Accept' }).click({ delay: 500 });
    await window.toast('in force').waitFor();
  },
  '10 gated terminals': useTerminals,
  async '5,000 new files, seen by the watcher'(editor) {
    const { window, workspace } = editor;
    writeManyFiles(editor, 'built');
    writeFiles(workspace, { '.github/workflows/seen.yml': '' });
    await window.toast('seen.yml').waitFor();
  },
};

async function timeSteps(editor: Editor, steps: Steps): Promise<{ name: string; held: number }[]> {
  const blocks = [];
  for (const [name, step] of Object.entries(steps)) {
    const blocked = await longestBlock(editor.window, () => step(editor));
    const [work, held, clock, collecting] = [blocked.work, blocked.held, blocked.clock, blocked.collecting].map(
      Math.round,
    );
    console.log(`| ${name} | ${work} ms of work | ${held} held | ${clock} by the clock | ${collecting} collecting |`);
    blocks.push({ name, held: blocked.held });
    await editor.window.command('notifications.clearAll');
  }
  return blocks;
}

test('blocks', async () => {
  const editor = await startEditor(QUIET_EDITOR, { installed: false });
  onTestFinished(editor.stop);
  addMonthOfUse(editor);
  await sleep(SETTLING_MS);
  const controls = await timeSteps(editor, WITHOUT_SCOPEGATE);
  for (const { name, held } of controls.filter(({ name }) => name.includes('on purpose')))
    expect(held, name).toBeGreaterThan(GOAL_MS);
  // The stopwatch cannot tell Git's blocks from ours.
  await editor.window.run(async (vscode) => {
    for (const terminal of vscode.window.terminals) terminal.dispose();
    await vscode.workspace.getConfiguration('git').update('enabled', false, true);
  });
  await sleep(SETTLING_MS / 3);
  const blocks = await timeSteps(editor, WITH_SCOPEGATE);
  console.log(`| Load average | ${loadavg()[0].toFixed(1)} |`);
  expect(blocks.filter(({ held }) => held > GOAL_MS)).toEqual([]);
});

test('the same crowd, with a gate that is not the editor’s', async () => {
  const editor = await startEditor(QUIET_EDITOR, { installed: false });
  onTestFinished(editor.stop);
  // The extension that loads with the first terminal adds to the heap, and so to its collections.
  await useTerminals(editor);
  const gate = openWindow({
    packageRoot: process.cwd(),
    env: editor.profile.env,
    roots: [editor.workspace],
    onError: console.error,
  });
  onTestFinished(gate.close);
  await editor.window.run((vscode) => vscode.workspace.getConfiguration('git').update('enabled', false, true));
  await Promise.all([gate.ready, sleep(SETTLING_MS)]);
  for (let round = 0; round < 3; round++) await timeSteps(editor, { 'Not installed: 20 agents, 1,500 actions': crowd });
  await timeSteps(editor, { 'Not installed: two minutes idle': () => sleep(120_000) });
});
