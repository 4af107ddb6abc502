/** What makes a hook start quickly with no window must change none of its answers. */
import { createRequire } from 'node:module';
import { build } from 'esbuild';
import { expect } from 'vitest';
import { lazyPrograms } from '../../scripts/lazy-programs.mjs';
import { FAMILIES, isToolchain } from '../../src/effects/programs';
import { byName } from '../../src/effects/programs/spellings';
import { test } from '../support/gate/test';

test('each family of programs is whole when it is the first to be set up', async ({ world }) => {
  const outfile = world.files.path('~/programs.cjs');
  const entryPoints = ['src/effects/programs/index.ts'];
  await build({
    entryPoints,
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    plugins: [lazyPrograms],
  });
  const require = createRequire(outfile);
  const shape = (value: unknown) =>
    JSON.stringify(value, (_, part) => (part === undefined ? null : typeof part === 'function' || part));
  for (const family of FAMILIES) {
    delete require.cache[outfile];
    const lazy = require(outfile);
    for (const [name, program] of byName(family)) {
      expect([name, shape(lazy.findProgram(name)), lazy.isToolchain(name)]).toEqual([
        name,
        shape(program),
        isToolchain(name),
      ]);
    }
    expect([lazy.findProgram('frob'), lazy.findProgram('npm pnpm'), lazy.findProgram('')]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  }
});
