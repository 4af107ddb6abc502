/** `npm run bench:editor`: what the packaged extension costs a real editor. It runs on the harness of the editor tests. */
import { statSync } from 'node:fs';
import { loadavg } from 'node:os';
import { expect, onTestFinished } from 'vitest';
import { type Editor, setup, startEditor, test } from '../../test/support/editor/editor';
import { HookedAgent } from '../../test/support/editor/hooked-agent';
import type { Window } from '../../test/support/editor/window';

const STARTS = 5;
const AGENTS = 4;
const ROUNDS = 25;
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

/** The longest that a 1 ms timer in the extension host is kept waiting during `work`, whichever extension is at fault. */
async function longestBlock(window: Window, work: () => Promise<unknown>): Promise<string> {
  await window.run((_, state) => {
    const now = () => {
      const { user, system } = process.threadCpuUsage();
      return { wall: performance.now(), busy: (user + system) / 1000 };
    };
    let last = now();
    state.longest = { wall: 0, busy: 0 };
    state.timer = setInterval(() => {
      const next = now();
      for (const clock of ['wall', 'busy'])
        state.longest[clock] = Math.max(state.longest[clock], next[clock] - last[clock]);
      last = next;
    }, 1);
  });
  await work();
  const { wall, busy } = await window.run((_, state) => {
    clearInterval(state.timer);
    return state.longest;
  });
  return `${busy.toFixed(0)} ms of work, ${wall.toFixed(0)} ms by the clock`;
}

async function workInScope(editor: Editor, name: string): Promise<void> {
  const agent = new HookedAgent(editor);
  await agent.prompt(`Write the notes on ${name}`);
  for (let round = 0; round < ROUNDS; round++) {
    const file = `dist/${name}-${round}.md`;
    const released = [
      await agent.write(file, 'note\n'.repeat(2000)),
      await agent.read(file),
      await agent.run(`wc ${file}`),
    ];
    expect(released).toEqual([true, true, true]);
  }
}

async function beRefused(editor: Editor, times: number): Promise<void> {
  const agent = new HookedAgent(editor);
  for (let round = 0; round < times; round++) {
    const call = agent.run(`touch ../other/${round}`);
    await editor.window.answer(`other/${round}`, 'Deny');
    expect(await call).toBe(false);
  }
}

test('size', () => report('The .vsix', `${(statSync(setup.vsix).size / 1e6).toFixed(2)} MB`));

test('activation in an idle editor', async () => {
  const { window, stop } = await startEditor({}, { installed: false });
  onTestFinished(stop);
  await window.page.waitForTimeout(IDLE_MS);
  const block = await longestBlock(window, async () => {
    await window.install(setup.vsix);
    await window.statusBar.waitFor();
  });
  report('Longest block, the first start after installing', block);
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

test('blocks', async ({ editor, window }) => {
  await window.command('scopegate.showPanel');
  await window.panel.getByText('No agent has acted').waitFor();
  // Other extensions go on starting for a while.
  await window.page.waitForTimeout(IDLE_MS);
  report('Longest block, idle', await longestBlock(window, () => window.page.waitForTimeout(IDLE_MS / 3)));
  const names = Array.from({ length: AGENTS }, (_, index) => `agent-${index}`);
  const together = () => Promise.all(names.map((name) => workInScope(editor, name)));
  report(`Longest block, ${AGENTS} agents, ${AGENTS * ROUNDS * 3} actions`, await longestBlock(window, together));
  report('Longest block, 5 questions', await longestBlock(window, () => beRefused(editor, 5)));
  const large = () => new HookedAgent(editor).write('dist/large.txt', 'x'.repeat(1e6));
  report('Longest block, an edit of 1 MB', await longestBlock(window, large));
  report('Load average', loadavg()[0].toFixed(1));
});
