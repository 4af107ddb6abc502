/** Scopegate's entries go into a settings file and come out again, and nothing else in it changes. */
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { withEntries } from '../../src/agents/connect/entries';

const hook = (home: string) => ({ type: 'command', command: `'${home}/bin/scopegate-hook' claude PreToolUse` });
const OURS = { hooks: [hook('/state')] };
const ENTRIES = { PreToolUse: OURS, SessionEnd: OURS };
const THEIRS = '{ "matcher": "Bash", "hooks": [{ "command": "lint" }] }';

test.each([
  '{}',
  '{}\n',
  '{"model":"a"}',
  '// Mine\n{\n  "model": "a" // the best\n}\n',
  '{\n  // nothing yet\n}\n',
  '{\r\n\t"model": "a",\r\n}\r\n',
  '{\n    "hooks": {\n        /* later */\n    },\n    "env": { "A": "//" }\n}',
  `{\n  "hooks": {\n    "PreToolUse": [\n      ${THEIRS} // keep, please\n    ],\n    "Stop": [${THEIRS}]\n  }\n}\n`,
  `{ "hooks": { "PreToolUse": [${THEIRS},], }, }`,
  `{ "hooks": 1, "hooks": { "Stop": [${THEIRS}] } }`,
])('%j gets the entries once, and comes back byte for byte', (text) => {
  const connected = withEntries(text, ENTRIES);
  const { hooks, ...rest } = parse(connected);
  const { hooks: before = {}, ...others } = parse(text);
  expect(rest).toEqual(others);
  expect(hooks).toEqual({ ...before, PreToolUse: [...(before.PreToolUse ?? []), OURS], SessionEnd: [OURS] });
  expect(withEntries(connected, ENTRIES)).toBe(connected);
  expect(withEntries(connected, {})).toBe(text);
});

test('an old entry is renewed in its place, and strays and twins go', () => {
  const [old, theirs] = [{ hooks: [hook('/old')] }, JSON.parse(THEIRS)];
  const mixed = { hooks: [{ command: 'mine' }, hook('/old')] };
  const text = JSON.stringify({ hooks: { PreToolUse: [old, theirs, old, mixed], Stop: [old] } }, null, 2);
  expect(JSON.parse(withEntries(text, ENTRIES)).hooks).toEqual({
    PreToolUse: [OURS, theirs, { hooks: [{ command: 'mine' }] }],
    SessionEnd: [OURS],
  });
});

test.each([
  ['{ "model": ', /line 1, column 12/],
  ['[]', /JSON object/],
  ['{ "hooks": [] }', /"hooks" is not an object/],
  ['{ "hooks": { "PreToolUse": {} } }', /"hooks.PreToolUse" is not a list/],
])('%s is not touched', (text, cause) => {
  expect(() => withEntries(text, ENTRIES)).toThrow(cause);
});

test('comments survive wherever they stand around an entry', () => {
  const gap = fc.constantFrom('', ' ', '\n  ', ' /* note, ] */ ', ' // note, ]\n');
  const items = fc.array(fc.tuple(gap, fc.constantFrom(JSON.stringify(OURS), THEIRS), gap), {
    minLength: 1,
    maxLength: 4,
  });
  const notes = (text: string) => text.split('note').length;
  fc.assert(
    fc.property(items, fc.constantFrom('', ','), gap, (list, comma, last) => {
      const text = `{"hooks":{"PreToolUse":[${list.map((item) => item.join('')).join(',')}${comma}${last}]}}`;
      const theirs = list.filter(([, item]) => item === THEIRS).map(() => JSON.parse(THEIRS));
      for (const edited of [withEntries(text, {}), withEntries(withEntries(text, ENTRIES), {})]) {
        expect([notes(edited), parse(edited).hooks?.PreToolUse ?? []]).toEqual([notes(text), theirs]);
      }
    }),
    { seed: 4, numRuns: 1000 },
  );
});
