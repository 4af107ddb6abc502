import { expect, test } from 'vitest';
import { digestOf, sha256 } from '../../src/host/state-file';

const LONG = 'x'.repeat(20_000);

test('equal values have one digest', () => {
  expect(digestOf({ files: [{ content: LONG }] })).toBe(digestOf({ files: [{ content: 'x'.repeat(20_000) }] }));
});

test.for([
  ['long texts that differ at the end', `${LONG}a`, `${LONG}b`],
  ['a long text and its hash', LONG, sha256(LONG)],
  ['a long text and what stands for it', LONG, `#${sha256(LONG)}`],
  ['long texts that differ in half a character', `${LONG}\ud800`, `${LONG}\ud801`],
  ['a number and its text', 1, '1'],
  ['texts that are cut at different places', ['ab', 'c'], ['a', 'bc']],
])('%s have different digests', ([, first, second]) => {
  expect(digestOf([first])).not.toBe(digestOf([second]));
});
