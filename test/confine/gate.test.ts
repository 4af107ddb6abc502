import { once } from 'node:events';
import { expect } from 'vitest';
import { mockServer, test, textOf } from '../support/confine/test';
import { until, World } from '../support/gate/world';

/** A program that no table knows. Unconfined, it would only add a line to a file of the throwaway home. */
function withUnknownProgram(world: World) {
  world.files.write({
    '~/.local/bin/frob': '#!/bin/sh\necho "frob $* in ${PWD##*/}"\n(echo x >> ~/todo.txt) 2>/dev/null\nexit 4\n',
  });
  world.files.env.PATH += `:${world.files.path('~/.local/bin')}`;
}

async function substituted(call) {
  const { permissionDecision, updatedInput } = JSON.parse((await call).stdout).hookSpecificOutput;
  expect(permissionDecision).toBe('allow');
  return updatedInput;
}

test.for(['bash', 'zsh'])('"Run Confined" runs the command of a %s -c in the sandbox', async (shell, { world }) => {
  withUnknownProgram(world);
  const running = world.spawn(shell, ['-c', 'frob "it\'s" "$1"', 'name', 'first'], {
    env: { SCOPEGATE_AGENT: 'tester' },
  });
  const { actionId } = await world.answer({ kind: 'confined' });
  expect(await running).toMatchObject({
    code: 4,
    stdout: "frob it's first in shop\n",
    stderr: expect.stringContaining('Blocked a write to ~/todo.txt.'),
  });
  expect(textOf(world, '~/todo.txt')).toBe('milk\n');
  expect(world.events('decision')).toMatchObject([{ of: actionId, by: 'user', confined: true }]);
  expect(world.events('blocked')).toMatchObject([{ of: actionId, kind: 'write' }]);
  expect(await until(() => world.events('result')[0])).toMatchObject({ of: actionId, exitCode: 4 });
});

test("a hook substitutes the command, and the agent's shell follows its cd", async ({ world }) => {
  withUnknownProgram(world);
  const call = world.tool('claude', 'Bash', { command: "cd src && frob 'a b' # why", timeout: 5 });
  await world.answer({ kind: 'confined' });
  const input = await substituted(call);
  expect(input.timeout).toBe(5);
  const { stdout } = await world.spawn('bash', ['-c', `${input.command}; echo "$? \${PWD##*/}"`]);
  expect(stdout).toBe('frob a b in src\n4 src\n');
  expect(textOf(world, '~/todo.txt')).toBe('milk\n');
});

test('it is offered only for unknown code, and only where the command can be substituted', async ({ world }) => {
  for (const call of [() => world.propose('touch ~/new'), () => world.tool('claude', 'mcp__a__b', {})]) {
    const running = call();
    const { id, confinable } = await world.question();
    expect([confinable, world.controls.answer(id, { kind: 'confined' })]).toEqual([undefined, false]);
    await world.answer('deny');
    await running;
  }
});

test('with the setting, project code and unknown code run confined with no question, window or not', async ({
  world,
}) => {
  world.controls.setConfining(true);
  for (const command of [
    'npm test',
    'cargo build',
    './scripts/compile.sh',
    'frob',
    'timeout 5 frob | sort',
    'python3 -c "exec(input())"',
  ]) {
    expect((await substituted(world.propose(command))).command).toContain(' run --for ');
  }
  expect((await world.propose('git status')).stdout).toBe('');
  for (const command of [
    'frob; rm ideas.md',
    'rm -r "$(frob)"',
    'npm test && git push',
    'TAR_OPTIONS=--remove-files tar -cf a.tar drafts',
    'git frobnicate',
  ]) {
    expect(await world.fate(world.propose(command)), command).toBe('asks');
  }
  await world.window.close();
  expect((await substituted(world.propose('frob'))).command).toContain(' run --for ');
});

const LFS = '#!/bin/sh\ncommand -v git-lfs >/dev/null 2>&1 || exit 2\ngit lfs post-checkout "$@"\n';

test('with the setting, git runs confined where it would start a hook', async ({ world }) => {
  const isConfined = async (command: string) => (await world.propose(command)).stdout.includes(' run --for ');
  world.controls.setConfining(true);
  world.files.write({ '.git/hooks/post-checkout': LFS, 'hooks/post-checkout': '#!/bin/sh\nnpm install\n' });
  expect([await isConfined('git commit -am Save'), await isConfined('git switch main')]).toEqual([true, false]);
  world.files.git('config', 'core.hooksPath', 'hooks');
  expect(await isConfined('git switch main')).toBe(true);
});

test('with the setting, a granted push does not carry project code out of the sandbox', async ({ world }) => {
  const push = world.propose('git push origin topic');
  await world.answer('always');
  await push;
  world.controls.setConfining(true);
  void world.propose('npm test && git push origin topic');
  expect((await world.question()).findings).toMatchObject([{ rule: 'not-confined' }]);
});

test("a confined command's new host is asked in its agent's session", async ({ world }) => {
  const { env, seen } = await mockServer();
  world.files.write({ '~/.local/bin/frob': '#!/bin/sh\ncurl -s http://new.test/\n' });
  world.controls.setConfining(true);
  const running = world.run('frob', 'bash', {
    ...env,
    PATH: `${world.files.env.PATH}:${world.files.path('~/.local/bin')}`,
  });
  expect(await world.answer('once')).toMatchObject({
    asker: { agent: 'tester' },
    findings: [{ message: 'A command, which runs confined, connects to new.test.' }],
  });
  expect((await running).code).toBe(0);
  expect(seen).toHaveLength(1);
});

test.for(['bash', 'zsh'])("a signal to the agent's %s ends the confined command", async (shell, { world }) => {
  world.files.write({ '~/.local/bin/frob': '#!/bin/sh\necho ready\nsleep 30\necho survived\n' });
  world.controls.setConfining(true);
  const running = world.run('frob', shell, { PATH: `${world.files.env.PATH}:${world.files.path('~/.local/bin')}` });
  await once(running.child.stdout, 'data');
  running.child.kill();
  expect((await running).stdout).toBe('ready\n');
});

test('with no sandbox, it says how to get one and asks', async ({ packageRoot }) => {
  const world = new World(packageRoot);
  const { PATH } = world.files.env;
  world.files.env.PATH = '/nowhere';
  await world.open();
  const propose = (command) =>
    world.hook('claude', 'PreToolUse', { tool_name: 'Bash', tool_input: { command } }, { PATH });
  void propose('frob');
  expect(await world.answer('deny')).toMatchObject({
    confinable: undefined,
    cannotConfine: expect.stringContaining('apt install bubblewrap'),
  });
  world.controls.setConfining(true);
  void propose('cargo test');
  expect((await world.question()).findings[0].message).toMatch(/cannot run confined.*apt install bubblewrap/);
  await world.end();
});
