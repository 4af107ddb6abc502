import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { test as base } from 'vitest';
import { copyPackage } from './package';
import { World } from './world';

/** Gives each test a `world` of its own, with one window open. */
export const test = base.extend<{ packageRoot: string; world: World }>({
  packageRoot: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const root = copyPackage();
      await use(root);
      rmSync(dirname(root), { recursive: true, force: true });
    },
    { scope: 'file' },
  ],
  world: async ({ packageRoot }, use) => {
    const world = new World(packageRoot);
    await world.open();
    await use(world);
    await world.end();
  },
});
