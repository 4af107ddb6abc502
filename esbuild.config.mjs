import { build } from 'esbuild';

const forNode = {
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  // jsonc-parser's `main` is a UMD build whose requires a bundler cannot follow.
  mainFields: ['module', 'main'],
  outdir: 'dist',
  logLevel: 'warning',
};

await build({ ...forNode, entryPoints: { cli: 'src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } });
await build({ ...forNode, entryPoints: { extension: 'src/editor/extension.ts' }, external: ['vscode'] });
