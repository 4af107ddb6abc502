import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    exclude: ['test/editor/**', 'test/real-agents/**'],
    env: { GIT_ALLOW_PROTOCOL: 'file' },
    // By default one core is left idle, and much of a test's time is spent waiting for a process.
    maxWorkers: '100%',
    globalSetup: 'test/support/build.mjs',
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
