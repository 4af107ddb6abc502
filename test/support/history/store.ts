/** An empty history, for tests that need no workspace. */
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { oldestFirst } from '../../../src/history/chain';
import { Layout } from '../../../src/history/layout';
import { SessionLog } from '../../../src/history/session-log';
import { verify } from '../../../src/history/verify';
import { keyOf } from '../../../src/host/state-file';

export function createStore() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'scopegate-history-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const layout = new Layout(folder);

  function session(id: string, { agent = 'claude', roots = ['/project'] } = {}) {
    const log = new SessionLog(folder, { id, agent, roots });
    const files = layout.session(keyOf(id));
    return {
      log,
      files,
      say: (...texts: string[]) => texts.map((text) => log.record({ type: 'prompt', text })),
      prompts: () => [...oldestFirst(files.log)].flatMap((event) => (event.type === 'prompt' ? event.text : [])),
    };
  }

  const problems = async (depth: 'quick' | 'full' = 'full') =>
    (await verify(layout, depth)).problems.map(({ kind }) => kind);
  return { folder, layout, session, problems };
}

export function editLines(file: string, edit: (lines: string[]) => string[]): void {
  const lines = edit(readFileSync(file, 'utf8').split('\n').slice(0, -1));
  writeFileSync(file, lines.map((line) => `${line}\n`).join(''));
}
