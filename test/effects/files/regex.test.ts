import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matcherFor, supersetOf } from '../../../src/effects/programs/files/regex';

const PARTS = String.raw`a b ab A _ = . * + ? | ( ) \( \) \| \+ \? ^ $ [ab] [^a] []a] [[:upper:]] {2} \{1,2\} \w \s \b \< \. \1 (a|b) \(a\|b\) - { \d`;
const pattern = fc
  .array(fc.constantFrom(...PARTS.split(' ')), { minLength: 1, maxLength: 5 })
  .map((parts) => parts.join(''));
const LINES = fc.sample(fc.string({ unit: fc.constantFrom(...'aaabbAB_= .*+?|()^$]{2-d'), maxLength: 6 }), {
  seed: 1,
  numRuns: 600,
});

test.each([
  ['basic', 'grep', '-G'],
  ['extended', 'grep', '-E'],
  ['fixed', 'grep', '-F'],
  ['perl', 'rg', '--no-config'],
] as const)(
  'a %s pattern matches at least the lines that %s prints, and no more if it is exact',
  (dialect, program, flag) => {
    let compared = 0;
    for (const source of fc.sample(pattern, { seed: 2, numRuns: 150 })) {
      const translation = supersetOf([source], dialect);
      if (!translation) continue;
      const env = { PATH: process.env.PATH, LC_ALL: 'C' };
      const real = spawnSync(program, [flag, '-e', source], { input: `${LINES.join('\n')}\n`, encoding: 'utf8', env });
      if (real.status === 2) continue;
      const printed = real.stdout.split('\n').slice(0, -1);
      const matches = matcherFor(translation);
      expect(
        printed.filter((line) => !matches(line)),
        source,
      ).toEqual([]);
      if (translation.isExact) expect(LINES.filter(matches), source).toEqual(printed);
      compared++;
    }
    expect(compared).toBeGreaterThan(60);
  },
  60_000,
);

test.each(['(a+)+$', '(a|aa)*b', '(.*)*(.*)*x', 'a*a*a*a*a*a*b', '(a{1,30}){1,30}b'])(
  '%s leaves nothing to backtrack into',
  (source) => {
    const { patterns = [] } = supersetOf([source], 'extended') ?? {};
    expect(patterns.length).toBeGreaterThan(0);
    for (const translated of patterns) {
      expect(translated.replaceAll('(?=[^\\n]*?', '').replaceAll('(?=\\r?$', '')).not.toMatch(/[*+?|{]/);
    }
  },
);
