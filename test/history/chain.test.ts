import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { append, seal } from '../../src/history/chain';
import { digestOf } from '../../src/history/digest';
import { createStore, editLines } from '../support/history/store';

function written() {
  const store = createStore();
  store.session('other').say('elsewhere');
  const session = store.session('one');
  session.say('first', 'second', 'third', 'fourth');
  return { ...store, ...session };
}
type Written = ReturnType<typeof written>;

const lines = (edit: (lines: string[]) => string[]) => (store: Written) => editLines(store.files.log, edit);

function resealed(line: string, change: object): string {
  const { hash: _, prev, ...event } = JSON.parse(line);
  return seal({ ...event, ...change }, prev);
}

const ALTERATIONS: [string, string, (store: Written) => void][] = [
  ['an edited record', 'edited', lines((all) => all.map((line) => line.replace('second', 'secund')))],
  ['an edited last record', 'edited', lines((all) => all.map((line) => line.replace('fourth', 'fifth!')))],
  ['a record that lost its hash', 'edited', lines((all) => all.with(2, all[2].replace(/,"hash".*/, '}')))],
  ['a line of other text', 'edited', lines((all) => [...all, 'hello'])],
  ['an edit with a fresh hash', 'removed', lines((all) => all.with(2, resealed(all[2], { text: 'secund' })))],
  ['a last record edited with a fresh hash', 'truncated', lines((all) => all.with(4, resealed(all[4], { text: 'x' })))],
  ['a removed record', 'removed', lines((all) => all.toSpliced(2, 1))],
  ['a removed first record', 'removed', lines((all) => all.slice(1))],
  ['a record cut down to look torn', 'removed', lines((all) => all.with(2, all[2].slice(0, 40)))],
  ['swapped records', 'removed', lines(([a, b, c, ...rest]) => [a, c, b, ...rest])],
  ['a repeated record', 'inserted', lines((all) => [...all, all[2]])],
  ['a forged record', 'inserted', lines((all) => all.toSpliced(3, 0, resealed(all[3], { text: 'forged' })))],
  ['a removed last record', 'truncated', lines((all) => all.slice(0, -1))],
  ['an emptied log', 'truncated', lines(() => [])],
  ['a cut in mid-record', 'truncated', ({ files }) => truncateSync(files.log, statSync(files.log).size - 20)],
  ['a removed log', 'removed', ({ files }) => rmSync(files.log)],
  ['a removed head', 'removed', ({ files }) => rmSync(files.head)],
  [
    'a session removed with its head',
    'removed',
    ({ files }) => {
      for (const path of [files.folder, files.head]) rmSync(path, { recursive: true });
    },
  ],
  ['a removed ledger', 'truncated', ({ layout }) => rmSync(layout.ledger.log)],
  ['a shortened ledger', 'truncated', ({ layout }) => editLines(layout.ledger.log, (all) => all.slice(0, -1))],
];

test('an empty history and an untouched one are intact', async () => {
  expect(await createStore().problems()).toEqual([]);
  expect(await written().problems()).toEqual([]);
});

test.each(ALTERATIONS)('%s is reported as %s, by the quick check too', async (_, kind, alter) => {
  const store = written();
  expect(await store.problems('quick')).toEqual([]);
  // Some file systems keep times to the nearest few milliseconds.
  await new Promise((resolve) => setTimeout(resolve, 15));
  alter(store);
  expect(await store.problems()).toContain(kind);
  expect(await store.problems('quick')).toContain(kind);
});

test.each(ALTERATIONS)('writing on does not hide %s', async (name, _, alter) => {
  const store = written();
  alter(store);
  store.say('fifth', 'sixth');
  expect(await store.problems(), name).not.toEqual([]);
});

test('a change of any one byte is reported', async () => {
  const store = written();
  const whole = readFileSync(store.files.log);
  const change = fc.asyncProperty(fc.nat(whole.length - 1), fc.integer({ min: 1, max: 255 }), async (at, bits) => {
    writeFileSync(store.files.log, whole.with(at, whole[at] ^ bits));
    expect(await store.problems()).not.toEqual([]);
  });
  await fc.assert(change, { seed: 6, numRuns: 400 });
});

test.each(['{', '{"v":1,"id":"12', '{"v":1,"id":"1","text":"caf\xc3', '\0\0\0\0'])(
  'the torn last line %j loses only itself',
  async (fragment) => {
    const store = written();
    appendFileSync(store.files.log, Buffer.from(fragment, 'latin1'));
    expect(await store.problems()).toEqual([]);
    store.say('fifth');
    expect(store.prompts()).toEqual(['first', 'second', 'third', 'fourth', 'fifth']);
    expect(await store.problems()).toEqual([]);
  },
);

test('a writer that died before it moved the head leaves nothing to report', async () => {
  const store = written();
  const head = readFileSync(store.files.head);
  store.say('fifth');
  writeFileSync(store.files.head, head);
  expect(await store.problems()).toEqual([]);
  store.say('sixth');
  expect(await store.problems()).toEqual([]);
});

test('text that looks like a record stays text', async () => {
  const store = written();
  const text = `\n${readFileSync(store.files.log, 'utf8')}\u2028"prev":["${'0'.repeat(64)}"]\ud800`;
  store.say(text);
  expect(store.prompts()).toEqual(['first', 'second', 'third', 'fourth', text]);
  expect(await store.problems()).toEqual([]);
});

test('records of a later format, of an unknown type or with fields missing cost only themselves', async () => {
  const store = written();
  const envelope = { v: 1, id: '0', time: new Date().toISOString(), session: 'one' };
  for (const body of [{ v: 2, type: 'prompt', text: 'later' }, { type: 'novelty' }, { type: 'action' }]) {
    append(store.files, { ...envelope, ...body } as never);
  }
  store.say('fifth');
  expect(store.prompts()).toEqual(['first', 'second', 'third', 'fourth', 'fifth']);
  expect(digestOf(store.files)?.summary).toMatchObject({ title: 'first', actions: 0 });
  expect(await store.problems()).toEqual([]);
});

test("everything is its owner's alone, and a session's id never becomes a path", () => {
  const { folder, session } = createStore();
  session('../../escape').say('hello');
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  expect(names.filter((name) => name.endsWith('.jsonl'))).toHaveLength(2);
  expect(names.filter((name) => name.includes('escape') || statSync(join(folder, name)).mode & 0o077)).toEqual([]);
});
