import { readFile, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { lazyImports } from './scripts/lazy-imports.mjs';
import { lazyPrograms } from './scripts/lazy-programs.mjs';
import { noticesFor } from './scripts/notices.mjs';

const metafiles = [];

async function ship(options) {
  metafiles.push((await build({ ...options, metafile: true })).metafile);
}

/** It then loads faster. esbuild escapes all else, but not regular expressions, nor raw text, where an escape would show. */
function inAscii(code) {
  if (/String\.raw`(?:\\.|[^`\\])*?[\x80-\uffff]/s.test(code)) return code;
  const escaped = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return code.replace(/\\\\|\\?([\x80-\uffff])/g, (found, letter) => (letter ? escaped(letter) : found));
}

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

await ship({ ...forNode, entryPoints: { cli: 'src/cli/entry.ts' }, banner: { js: '#!/usr/bin/env node' } });
await ship({
  ...forNode,
  entryPoints: { commands: 'src/cli/main.ts', run: 'src/cli/run.ts' },
  outExtension: { '.js': '.cjs' },
  plugins: [lazyPrograms, lazyImports],
});
await writeFile('dist/commands.cjs', inAscii(await readFile('dist/commands.cjs', 'utf8')));
await ship({
  ...forNode,
  entryPoints: { extension: 'src/editor/extension.ts' },
  external: ['vscode'],
  plugins: [lazyImports],
});
await ship({ ...forNode, entryPoints: { mcp: 'src/mcp/proxy.ts' }, outExtension: { '.js': '.cjs' } });
await ship({ ...forNode, entryPoints: { uninstall: 'src/editor/uninstall.ts' } });
await ship({ ...forNode, entryPoints: { worker: 'src/gate/worker.ts' } });
await ship({ ...forNode, entryPoints: { 'history-worker': 'src/history/worker.ts' } });
await ship({
  bundle: true,
  minify: true,
  entryPoints: [
    { in: 'src/panel/main.tsx', out: 'panel' },
    { in: 'src/panel/styles/panel.css', out: 'panel' },
    { in: 'src/panel/sheet/main.tsx', out: 'sheet' },
    { in: 'src/panel/sheet/sheet.css', out: 'sheet' },
  ],
  loader: { '.ttf': 'file' },
  outdir: 'dist/panel',
  logLevel: 'warning',
});

// The CLI leaves these, and they are of no use on another machine.
for (const name of ['run', 'commands']) await rm(`dist/${name}.cjs.cache`, { force: true });
await writeFile('THIRD-PARTY-NOTICES.md', noticesFor(metafiles));

// The JSON schema of rules files comes from their zod schema.
const { outputFiles } = await build({
  ...forNode,
  entryPoints: ['src/host/rules/schema.ts'],
  format: 'esm',
  write: false,
});
const { rulesJsonSchema } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
await writeFile('dist/scopegate.schema.json', `${JSON.stringify(rulesJsonSchema(), null, 2)}\n`);
