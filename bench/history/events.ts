/** Made-up agent work, written through the code that the gate writes with. */
import { createHash } from 'node:crypto';
import { writeEvent } from '../../src/history/journal';
import { Layout } from '../../src/history/layout';
import { SessionLog } from '../../src/history/session-log';
import type { Effect } from '../../src/model/effect';

export const ROOT = '/home/dev/code/shop';
/** It occurs once, in the oldest command. */
export const RARE_WORD = 'aardvark';
export const COMMON_WORD = 'vitest';

const FILES = 5000;
const AGENTS = ['claude', 'copilot', 'codex'];
const origin = { via: [], inProjectCode: false };

/** Each step appends one event. */
export function* work(stateFolder: string, eventsPerSession: number): Generator<void> {
  const layout = new Layout(stateFolder);
  let turn = 0;
  for (let number = 0; ; number++) {
    const id = `session-${number}`;
    const log = new SessionLog(stateFolder, { id, agent: AGENTS[number % AGENTS.length], roots: [ROOT] });
    let written = 0;
    while (written < eventsPerSession) {
      for (const _ of act(log, (body) => writeEvent(layout, id, body), turn++)) {
        written++;
        yield;
      }
    }
  }
}

function* act(log: SessionLog, write: (body: Parameters<typeof writeEvent>[2]) => string, turn: number) {
  const hash = createHash('sha256').update(String(turn)).digest('hex');
  const file = Number.parseInt(hash.slice(0, 6), 16) % FILES;
  const name = `src/part${file % 70}/module${file}.ts`;
  const path = `${ROOT}/${name}`;
  if (turn % 25 === 0)
    yield log.record({ type: 'prompt', text: `Find out why ${name} fails, and fix it. Run the tests.` });

  const isEdit = turn % 4 === 1;
  const commands = [
    `npx vitest run ${name}`,
    `git show ${hash.slice(8, 16)} -- ${name}`,
    `rg -n total${turn % 997} ${name}`,
  ];
  const command = turn === 0 ? `rg ${RARE_WORD} ${name}` : commands[turn % commands.length];
  const effects: Effect[] = isEdit
    ? [{ kind: 'write', how: 'edit', isNew: false, path, origin }]
    : [
        { kind: 'run', argv: command.split(' '), origin },
        { kind: 'read', path, origin },
      ];
  const of = log.record({
    type: 'action',
    action: isEdit
      ? { kind: 'file', cwd: ROOT, files: [{ op: 'write', path }] }
      : { kind: 'command', command, cwd: ROOT, shell: 'bash' },
    verdict: { decision: 'allow', score: 0, findings: [], effects },
  });
  yield;
  const before = { type: 'file', hash, size: 2000, mode: 0o644 } as const;
  if (isEdit) yield write({ type: 'snapshot', of, targets: [{ path, files: [{ path, state: before }] }] });
  yield log.record({ type: 'decision', of, outcome: 'released', by: 'rules' });
  const after = { ...before, hash: [...hash].reverse().join('') };
  const changes = isEdit ? [{ path, kind: 'modified' as const, before, after }] : [];
  yield write({ type: 'result', of, exitCode: 0, milliseconds: 120, changes });
}
