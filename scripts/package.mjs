import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from './run.mjs';
import { runTool } from './setup.mjs';

const LARGEST_VSIX = 2_000_000;

export function build() {
  run(process.execPath, ['esbuild.config.mjs']);
}

/** Builds and packages the extension, and returns the path of the .vsix. */
export function packageExtension() {
  const { name, version, repository } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const vsix = join(ROOT, `${name}-${version}.vsix`);
  build();
  // Without a public address, which the release workflow sets, the README's links stay relative.
  const links = repository ? [] : ['--allow-missing-repository', '--no-rewrite-relative-links'];
  const flags = ['--no-dependencies', '--allow-star-activation', ...links];
  runTool('@vscode/vsce/vsce', ['package', ...flags, '--out', vsix], { stdio: ['ignore', 'ignore', 'inherit'] });
  const { size } = statSync(vsix);
  if (size > LARGEST_VSIX) throw new Error(`${vsix} takes ${size} bytes, and may take ${LARGEST_VSIX}.`);
  return vsix;
}
