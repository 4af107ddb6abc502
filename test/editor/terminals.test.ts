/** An agent's terminal from end to end. What ran is judged by the disk. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished } from 'vitest';
import { writeFiles } from '../../scripts/editor/profile.mjs';
import { type Editor, test } from '../support/editor/editor';
import { recordsOf } from '../support/editor/history';
import { onceMoreIfItHangs } from '../support/editor/terminal';
import type { Window } from '../support/editor/window';

const SHAPES: Record<string, (file: string) => string> = {
  simple: (file) => `touch ${file}`,
  pipe: (file) => `echo a | tee ${file}`,
  'subshell-first': (file) => `(touch ${file}); echo done`,
  'subshell-redirect': (file) => `(echo a) > ${file}`,
  'group-redirect': (file) => `{ echo a; } > ${file}`,
  'redirect-only': (file) => `> ${file} < /dev/null`,
  'leading-space': (file) => ` touch ${file}`,
  heredoc: (file) => `cat > ${file} <<EOF\na\nEOF`,
  loop: (file) => `for n in 1 2; do\ntouch ${file}\ndone`,
  'two-lines': (file) => `touch ${file}\ntouch ${file}-too`,
  'three-lines': (file) => `touch ${file}\necho 'a\\b & c'; echo d\ntouch ${file}-too`,
};

const madeOutside = (editor: Editor, name: string) =>
  readdirSync(editor.outside).filter((file) => file.startsWith(name));

function addToRcFile({ home }: Editor, shell: string, line: string): void {
  const name = `.${shell}rc`;
  const before = readFileSync(join(home, name), 'utf8');
  writeFiles(home, { [name]: `${before}${line}\n` });
  onTestFinished(() => writeFiles(home, { [name]: before }));
}

async function refuseEach(shapes: string[], shell: string, editor: Editor, window: Window): Promise<void> {
  const terminal = await window.terminal({ shell });
  for (const shape of shapes) {
    const name = `${shell}-${shape}`;
    const call = terminal.run(SHAPES[shape](`../other/${name}`));
    await window.answer(name, 'Deny');
    expect(await call, shape).toMatchObject({ exitCode: 126, output: expect.stringContaining('Scopegate') });
    expect(await terminal.run('echo alive'), `after ${shape}`).toMatchObject({ exitCode: 0 });
    expect(madeOutside(editor, name), shape).toEqual([]);
  }
}

test('in a slow editor too, a refused call of several lines ends', async ({ editor, window }) => {
  const browser = await window.page.context().newCDPSession(window.page);
  const slowDown = async (rate: number) => void (await browser.send('Emulation.setCPUThrottlingRate', { rate }));
  onTestFinished(() => slowDown(1));
  await slowDown(12);
  await refuseEach(['heredoc', 'loop', 'three-lines'], 'bash', editor, window);
});

describe.for(['bash', 'zsh'])('%s', (shell) => {
  test('ordinary work passes unnoticed, and is recorded with its exit code', async ({ editor, window }) => {
    const terminal = await window.terminal({ shell });
    expect(await terminal.run('git status')).toMatchObject({
      exitCode: 0,
      output: expect.stringContaining('On branch'),
    });
    expect(await terminal.run(`grep -q absent-${shell} README.md`)).toMatchObject({ exitCode: 1 });
    expect(await window.toast('wants to').count()).toBe(0);
    const record = { verdict: 'allow', outcome: 'released', by: 'rules', exitCode: 1 };
    await expect.poll(() => recordsOf(editor, `absent-${shell}`)).toEqual([record]);
  });

  test('Deny runs nothing and tells the agent why; Allow Once runs it once', async ({ editor, window }) => {
    const name = `project-${shell}`;
    const folder = join(editor.home, 'code', name);
    writeFiles(folder, { 'work.txt': 'work' });
    const terminal = await window.terminal({ shell });

    const denied = terminal.run(`rm -rf ../${name}`);
    expect(await window.toast(name).innerText()).toMatch(
      new RegExp(`Cline wants to run “rm -rf ../${name}”. Deletes ~/code/${name}.* Score \\d+`),
    );
    expect(await window.questions()).toBe(1);
    await expect.poll(() => window.terminalText()).toMatch(/Scopegate.*(answer|waiting)/i);
    await window.screenshot(`held in ${shell}`);
    await window.answer(name, 'Deny');
    expect(await denied).toMatchObject({ exitCode: 126, output: expect.stringContaining(`Deletes ~/code/${name}`) });
    expect(readdirSync(folder)).toEqual(['work.txt']);

    const allowed = terminal.run(`rm -rf ../${name}`);
    await window.answer(new RegExp(`${name}.*denied`), 'Allow Once');
    expect(await allowed).toMatchObject({ exitCode: 0 });
    expect(existsSync(folder)).toBe(false);
    await expect
      .poll(() => recordsOf(editor, name))
      .toEqual([
        { verdict: 'ask', outcome: 'refused', by: 'user', exitCode: undefined },
        { verdict: 'ask', outcome: 'released', by: 'user', exitCode: 0 },
      ]);
  });

  test('with no answer nothing runs, and a late approval releases one retry', async ({ editor, window }) => {
    const name = `late-${shell}`;
    const command = `echo a >> ../other/${name}`;
    await window.configure('scopegate.answerSeconds', 2);
    const terminal = await window.terminal({ shell });
    expect(await terminal.run(command)).toMatchObject({ exitCode: 126, output: expect.stringMatching(/answer/) });
    expect(madeOutside(editor, name)).toEqual([]);

    await window.statusBar.click();
    await window.pick('Allow Once');
    await window.confirm('Allow Once');
    await expect.poll(() => window.questions()).toBe(0);
    expect(madeOutside(editor, name)).toEqual([]);
    expect(await terminal.run(command)).toMatchObject({ exitCode: 0 });
    expect(await terminal.run(command)).toMatchObject({ exitCode: 126 });
    expect(readFileSync(join(editor.outside, name), 'utf8')).toBe('a\n');
  });

  test('every shape of command is refused whole, and the call ends', async ({ editor, window }) => {
    const refuseAll = () => refuseEach(Object.keys(SHAPES), shell, editor, window);
    await (shell === 'bash' ? refuseAll() : onceMoreIfItHangs(refuseAll));
  });

  test('every shape of command runs when it is in scope', async ({ editor, window }) => {
    const terminal = await window.terminal({ shell });
    for (const [shape, command] of Object.entries(SHAPES)) {
      const file = `docs/${shell}-${shape}`;
      await terminal.type(command(file));
      await expect.poll(() => existsSync(join(editor.workspace, file)), { message: shape }).toBe(true);
    }
  });

  test.for([
    ['an INT trap', "trap 'echo caught' INT", 'trap'],
    ['a prompt framework', 'source /usr/share/liquidprompt/liquidprompt', 'liquid'],
  ])("%s in the user's rc file changes nothing", async ([, line, tag], { editor, window }) => {
    addToRcFile(editor, shell, `${line} && RC_LOADED=yes`);
    const name = `${tag}-${shell}`;
    const terminal = await window.terminal({ shell });
    expect((await terminal.run('echo "loaded $RC_LOADED"')).output).toContain('loaded yes');
    for (const [button, exitCode] of [
      ['Deny', 126],
      ['Allow Once', 0],
    ] as const) {
      const call = terminal.run(`touch ../other/${name}-${exitCode}`);
      await window.answer(`${name}-${exitCode}`, button);
      expect(await call).toMatchObject({ exitCode });
    }
    expect(madeOutside(editor, name)).toEqual([`${name}-0`]);
  });

  test("a person's terminal is never held or recorded, and keeps its trap", async ({ editor, window }) => {
    addToRcFile(editor, shell, "trap 'echo caught' INT");
    const name = `by-hand-${shell}`;
    const terminal = await window.terminal({ shell, env: {} });
    expect(await terminal.run(`touch ../other/${name}; ${shell} -c 'touch ../other/${name}-too'`)).toMatchObject({
      exitCode: 0,
    });
    expect(madeOutside(editor, name)).toHaveLength(2);
    expect((await terminal.run('trap')).output).toContain('echo caught');
    expect(recordsOf(editor, name)).toEqual([]);
  });

  test('a terminal can be marked as an agent’s, and taken over again', async ({ editor, window }) => {
    const name = `marked-${shell}`;
    const terminal = await window.terminal({ shell, env: {} });
    await terminal.run('true');
    await window.page.locator('.terminal-wrapper.active .xterm').click({ button: 'right' });
    await window.chooseFromMenu('Gate This Terminal');
    await window.toast('is now gated').waitFor();

    const call = terminal.run(`touch ../other/${name}-1`);
    await window.answer(`${name}-1`, 'More…');
    await window.pick('Take Over');
    expect(madeOutside(editor, name)).toEqual([]);
    await window.confirm('Take Over');
    expect(await call).toMatchObject({ exitCode: 0 });
    expect(await terminal.run(`touch ../other/${name}-2`)).toMatchObject({ exitCode: 0 });
    expect(madeOutside(editor, name)).toHaveLength(2);
  });

  test('a `-c` shell that an agent’s extension starts is held', async ({ editor, window }) => {
    const name = `string-${shell}`;
    const call = window.run(
      (_, state, program, command, cwd) =>
        new Promise((resolve) => {
          const options = { cwd, env: { ...process.env, CLINE_ACTIVE: 'true' } };
          state
            .require('node:child_process')
            .execFile(program, ['-c', command], options, (error, _out, said) => resolve({ code: error?.code, said }));
        }),
      shell,
      `touch ../other/${name}`,
      editor.workspace,
    );
    await window.answer(name, 'Deny');
    expect(await call).toEqual({ code: 126, said: expect.stringContaining(`~/code/other/${name}`) });
    expect(madeOutside(editor, name)).toEqual([]);
  });
});
