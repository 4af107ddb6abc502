import { readFile, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { lazyImports } from './scripts/lazy-imports.mjs';
import { lazyPrograms } from './scripts/lazy-programs.mjs';
import { noticesFor } from './scripts/notices.mjs';

/** The bundles that the two entry points load through `src/host/precompiled.ts`. */
const PRECOMPILED = { commands: 'src/cli/main.ts', run: 'src/cli/run.ts', editor: 'src/editor/extension.ts' };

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

async function importSource(file) {
  const { outputFiles } = await build({ ...forNode, entryPoints: [file], format: 'esm', write: false });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

await ship({ ...forNode, entryPoints: { cli: 'src/cli/entry.ts' }, banner: { js: '#!/usr/bin/env node' } });
await ship({
  ...forNode,
  entryPoints: { extension: 'src/editor/entry.ts' },
  external: ['vscode'],
  plugins: [lazyImports],
});
for (const [name, entry] of Object.entries(PRECOMPILED)) {
  const outfile = `dist/${name}.cjs`;
  await ship({
    ...forNode,
    entryPoints: { [name]: entry },
    outExtension: { '.js': '.cjs' },
    external: ['vscode'],
    plugins: [lazyPrograms, lazyImports],
  });
  await writeFile(outfile, inAscii(await readFile(outfile, 'utf8')));
  // A run leaves this, and it is of no use on another machine.
  await rm(`${outfile}.cache`, { force: true });
}
await ship({ ...forNode, entryPoints: { mcp: 'src/mcp/proxy.ts' }, outExtension: { '.js': '.cjs' } });
await ship({ ...forNode, entryPoints: { uninstall: 'src/editor/uninstall.ts' } });
await ship({ ...forNode, entryPoints: { compiler: 'src/editor/compiler.ts' } });
await ship({ ...forNode, entryPoints: { errands: 'src/editor/errands/worker.ts' } });
await ship({ ...forNode, entryPoints: { gate: 'src/editor/gate/main.ts' } });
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

await writeFile('THIRD-PARTY-NOTICES.md', noticesFor(metafiles));

// The JSON schema of rules files comes from their zod schema.
const { rulesJsonSchema } = await importSource('src/host/rules/schema.ts');
await writeFile('dist/scopegate.schema.json', `${JSON.stringify(rulesJsonSchema(), null, 2)}\n`);

const { shellTable, powerShellTable, refusalTable } = await importSource('src/agents/shell-table.ts');
await writeFile('dist/agents.sh', shellTable());
await writeFile('dist/agents.txt', powerShellTable());
await writeFile('dist/refusals.sh', refusalTable());
