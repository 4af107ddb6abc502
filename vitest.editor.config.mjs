import { defineConfig } from 'vitest/config';

/** Run by `npm run test:editor`. One worker takes the files in turn, so that they share an editor. */
export default defineConfig({
  test: {
    include: ['test/editor/*.test.ts'],
    isolate: false,
    fileParallelism: false,
    reporters: ['verbose'],
    testTimeout: 240_000,
    hookTimeout: 240_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
