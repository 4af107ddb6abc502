/** Fills a home with what a month of heavy use leaves, since much of the extension's work grows with it. */
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../../../scripts/editor/profile.mjs';
import { Sessions } from '../../../src/gate/sessions';
import { Settings } from '../../../src/gate/settings';
import { filesIn } from '../../../src/host/state-file';
import { leaveLease } from '../../../src/server/leases';
import type { Editor } from '../../../test/support/editor/editor';

const SESSIONS = 3000;
const OPEN_SESSIONS = 100;
const GRANTS = 300;
const RULES = 500;
const DAY = 24 * 3_600_000;

const numbers = (length: number): number[] => Array.from({ length }, (_, index) => index);

export function addMonthOfUse(editor: Editor): void {
  const { home, stateFolder, workspace } = editor;
  const sessions = new Sessions(editor.profile.env, console.error);
  const open = (session: string) =>
    sessions.open({ session, agent: 'claude', name: 'Claude Code', cwd: workspace, env: {} }, [workspace]);
  for (const index of numbers(SESSIONS)) {
    open(`past-${index}`);
    leaveLease(stateFolder, 'claude', [`past-${index}`]);
    writeFiles(home, { [`.codex/sessions/${index % 30}/${index}.jsonl`]: '{}\n' });
  }
  for (const [index, file] of filesIn(join(stateFolder, 'sessions')).entries()) {
    const time = new Date(Date.now() - (1 + (index % 31)) * DAY);
    utimesSync(file, time, time);
  }
  for (const index of numbers(OPEN_SESSIONS)) open(`open-${index}`);

  const hosts = numbers(GRANTS).map((index) => `host-${index}.example.com`);
  new Settings(stateFolder).setGrants(
    hosts.map((host) => ({ key: `host:${host}`, label: host, grantedAt: Date.now() })),
  );
  const pretty = (value: object): string => JSON.stringify(value, null, 2);
  const deny = { write: numbers(RULES).map((index) => `vendor/part-${index}/**`) };
  writeFiles(workspace, { '.scopegate.json': pretty({ version: 1, deny }) });
  const allow = numbers(RULES).map((index) => `Bash(tool-${index} status:*)`);
  writeFiles(home, { '.claude/settings.json': pretty({ permissions: { allow } }), '.gemini/settings.json': '{}' });
}
