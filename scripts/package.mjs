import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from './run.mjs';
import { runTool } from './setup.mjs';

export function build() {
  run(process.execPath, ['esbuild.config.mjs']);
}

/** Builds and packages the extension, and returns the path of the .vsix. */
export function packageExtension() {
  const { name, version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const vsix = join(ROOT, `${name}-${version}.vsix`);
  build();
  // Everything is bundled. The project has no public address yet, so the README's links stay relative.
  const flags = [
    '--no-dependencies',
    '--allow-missing-repository',
    '--no-rewrite-relative-links',
    '--allow-star-activation',
  ];
  runTool('@vscode/vsce/vsce', ['package', ...flags, '--out', vsix], { stdio: ['ignore', 'ignore', 'inherit'] });
  return vsix;
}
