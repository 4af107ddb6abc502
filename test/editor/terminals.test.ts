import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/editor/editor';

test.for(['bash', 'zsh'])("a person's %s is never held", async (shell, { editor, window }) => {
  const terminal = await window.terminal({ shell, env: {} });
  expect(await terminal.run(`touch ../other/by-hand-${shell}`)).toMatchObject({ exitCode: 0 });
  expect(existsSync(join(editor.outside, `by-hand-${shell}`))).toBe(true);
});
