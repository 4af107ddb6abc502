import { expect, test } from 'vitest';
import { digestOf } from '../../src/server/digest';

const LONG = 'x'.repeat(120_000);

test('equal values have one digest', async () => {
  const edit = () => ({ files: [{ content: LONG }] });
  expect(await digestOf(edit())).toBe(await digestOf(edit()));
});

test.for([
  ['long texts that differ at the end', `${LONG}a`, `${LONG}b`],
  ['long texts that differ in half a character', `${LONG}\ud800`, `${LONG}\ud801`],
  ['long texts that are cut at different places', [`${LONG}x`, LONG], [LONG, `x${LONG}`]],
  ['a long text and what stands for it', [LONG, `#${LONG.length}`], [`#${LONG.length}`, LONG]],
  ['a number and its text', 1, '1'],
])('%s have different digests', async ([, first, second]) => {
  expect(await digestOf([first])).not.toBe(await digestOf([second]));
});
