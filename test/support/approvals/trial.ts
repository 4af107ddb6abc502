/** Holds an action twice at a real gate: once while nothing that matters changes, and once while something does. */
import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { Question } from '../../../src/model/question';
import { until, type World } from '../gate/world';
import { Notes } from '../mcp/notes';
import type { Change, Held } from './changes';

export interface Round {
  /** The second question, if one came. */
  again?: Question;
  released: boolean;
  fingerprintChanged: boolean;
}

export async function trial(
  world: World,
  { held, start, change, beside }: Change,
): Promise<{ twin: Round; changed: Round }> {
  const { files } = world;
  const notes = new Notes(world);
  start?.(files, notes);
  if (typeof held === 'object' && 'proxied' in held) await notes.pin();
  let fingerprint = await fingerprintOf(world, notes, held);

  async function round(meanwhile: () => unknown): Promise<Round> {
    let released: boolean | undefined;
    const call = attempt(world, notes, held).then((result) => (released = result));
    const waiting = () => world.controls.questions()[0];
    await until(() => waiting() || released !== undefined);
    const first = waiting();
    if (!first) throw new Error(`${JSON.stringify(held)} was ${released ? 'released' : 'refused'} with no question.`);
    meanwhile();
    const before = fingerprint;
    fingerprint = await fingerprintOf(world, notes, held);
    world.controls.answer(first.id, { kind: 'once' });
    await until(() => waiting() || released !== undefined);
    const again = waiting();
    if (again) world.controls.answer(again.id, { kind: 'deny' });
    return { again, released: await call, fingerprintChanged: fingerprint !== before };
  }

  try {
    const twin = await round(() => {
      // Every file gets a new time, and somebody works elsewhere.
      for (const name of readdirSync(files.workspace, { recursive: true, encoding: 'utf8' })) {
        utimesSync(files.path(name), new Date(), new Date());
      }
      files.write({ 'dist/chunk.js': 'new\n', '~/.cache/new.txt': 'new\n' });
      beside?.(files, notes);
    });
    return { twin, changed: await round(() => change(files, notes)) };
  } finally {
    await notes.close();
  }
}

/** True if it is released. */
async function attempt(world: World, notes: Notes, held: Held): Promise<boolean> {
  if (typeof held === 'string') return (await world.propose(held)).code === 0;
  if ('proxied' in held) return (await notes.call(held.proxied, held.input)).endsWith(' ran');
  const call =
    'write' in held
      ? world.tool('claude', 'Write', { file_path: world.files.path(held.write), content: 'new' })
      : world.tool('claude', `mcp__notes__${held.hooked}`, held.input);
  return (await call).code === 0;
}

async function fingerprintOf(world: World, notes: Notes, held: Held): Promise<string> {
  const input = JSON.stringify(rowFor(world, notes, held));
  const { stdout } = await world.spawn(join(world.stateFolder, 'bin/scopegate'), ['check', '--batch'], { input });
  return JSON.parse(stdout).fingerprint;
}

function rowFor(world: World, notes: Notes, held: Held): object {
  if (typeof held === 'string') return { kind: 'command', command: held };
  if ('write' in held) return { kind: 'file', op: 'write', path: world.files.path(held.write), content: 'new' };
  const call = { kind: 'tool', server: 'notes', input: held.input };
  if ('hooked' in held) return { ...call, tool: held.hooked };
  const { tools } = JSON.parse(readFileSync(notes.file, 'utf8'));
  return { ...call, tool: held.proxied, definition: tools.find(({ name }: { name: string }) => name === held.proxied) };
}
