import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    exclude: ['test/editor/**', 'test/real-agents/**'],
    env: { GIT_ALLOW_PROTOCOL: 'file' },
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
