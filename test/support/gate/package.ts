/** The parts of the extension's package that a window needs, built once for each test file. */
import { cpSync, mkdtempSync, realpathSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const PROJECT = join(import.meta.dirname, '../../..');

export function buildPackage(): string {
  const root = join(realpathSync(mkdtempSync(join(tmpdir(), 'scopegate-package-'))), 'scopegate.scopegate-1.0.0');
  buildSync({
    absWorkingDir: PROJECT,
    entryPoints: {
      cli: 'src/cli/entry.ts',
      run: 'src/cli/run.ts',
      commands: 'src/cli/main.ts',
      mcp: 'src/mcp/proxy.ts',
      uninstall: 'src/editor/uninstall.ts',
      worker: 'src/gate/worker.ts',
      window: 'test/support/gate/window-process.ts',
    },
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    outdir: join(root, 'dist'),
  });
  for (const name of ['commands', 'mcp', 'run'])
    renameSync(join(root, `dist/${name}.js`), join(root, `dist/${name}.cjs`));
  cpSync(join(PROJECT, 'shims'), join(root, 'shims'), { recursive: true });
  return root;
}
