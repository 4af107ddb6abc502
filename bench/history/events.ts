/** Made-up agent work. */
import { createHash } from 'node:crypto';
import { appendFileSync, statSync } from 'node:fs';
import { checkSeal, readHead, seal, writeHead } from '../../src/history/chain';
import { writeEvent } from '../../src/history/journal';
import { Layout, newEventId } from '../../src/history/layout';
import { SessionLog } from '../../src/history/session-log';
import type { Report } from '../../src/history/stored';
import { keyOf } from '../../src/host/state-file';
import type { Effect } from '../../src/model/effect';
import { EVENT_VERSION, type EventBody } from '../../src/model/event';

export const ROOT = '/home/dev/code/shop';
/** It occurs once, in the oldest command. */
export const RARE_WORD = 'aardvark';
export const COMMON_WORD = 'vitest';

const BATCH = 1000;
const FILES = 5000;
const AGENTS = ['claude', 'copilot', 'codex'];
const origin = { via: [], inProjectCode: false };

/** Takes an event, and gives its id. */
type Write = (body: EventBody) => string;

const identityOf = (number: number) => ({
  id: `session-${number}`,
  agent: AGENTS[number % AGENTS.length],
  roots: [ROOT],
});

/** Seals the same records as the gate would, but writes many at a time: one by one, a million take minutes. */
export function fill(layout: Layout, events: number, eventsPerSession: number): void {
  let turn = 0;
  for (let number = 0; number < events / eventsPerSession; number++) {
    const { id: session, agent, roots } = identityOf(number);
    const files = layout.session(keyOf(session));
    writeEvent(layout, session, { type: 'session', agent, roots });
    let { tips } = readHead(files);
    const lines: string[] = [];
    const write: Write = (body) => {
      const id = newEventId(files.key);
      const line = seal({ v: EVENT_VERSION, id, time: new Date().toISOString(), session, ...body }, tips);
      tips = [checkSeal(line).hash];
      lines.push(`${line}\n`);
      return id;
    };
    for (let written = 0; written < eventsPerSession; written += lines.length, lines.length = 0) {
      while (lines.length < BATCH) act(write, turn++);
      appendFileSync(files.log, lines.join(''));
    }
    writeHead(files, { size: statSync(files.log).size, tips });
  }
}

/** The milliseconds that each of some more events takes, through the code that the gate writes with. */
export function timeAppends(stateFolder: string, lastSession: number, events: number): number[] {
  const identity = identityOf(lastSession);
  const [log, layout] = [new SessionLog(stateFolder, identity), new Layout(stateFolder)];
  const times: number[] = [];
  const write: Write = (body) => {
    const start = performance.now();
    const isReported = body.type !== 'snapshot' && body.type !== 'result';
    const id = isReported ? log.record(body as Report) : writeEvent(layout, identity.id, body);
    times.push(performance.now() - start);
    return id;
  };
  for (let turn = 1; times.length < events; turn++) act(write, turn);
  return times;
}

function act(write: Write, turn: number): void {
  const hash = createHash('sha256').update(String(turn)).digest('hex');
  const file = Number.parseInt(hash.slice(0, 6), 16) % FILES;
  const name = `src/part${file % 70}/module${file}.ts`;
  const path = `${ROOT}/${name}`;
  if (turn % 25 === 0) write({ type: 'prompt', text: `Find out why ${name} fails, and fix it. Run the tests.` });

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
  const of = write({
    type: 'action',
    action: isEdit
      ? { kind: 'file', cwd: ROOT, files: [{ op: 'write', path }] }
      : { kind: 'command', command, cwd: ROOT, shell: 'bash' },
    verdict: { decision: 'allow', score: 0, findings: [], effects },
  });
  const before = { type: 'file', hash, size: 2000, mode: 0o644 } as const;
  if (isEdit) write({ type: 'snapshot', of, targets: [{ path, files: [{ path, state: before }] }] });
  write({ type: 'decision', of, outcome: 'released', by: 'rules' });
  const after = { ...before, hash: [...hash].reverse().join('') };
  const changes = isEdit ? [{ path, kind: 'modified' as const, before, after }] : [];
  write({ type: 'result', of, exitCode: 0, milliseconds: 120, changes });
}
