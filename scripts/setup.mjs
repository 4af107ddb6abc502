/** What a fresh clone lacks. Nothing here may import a package. */
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onPath, ROOT, run } from './run.mjs';

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

export function installDependencies() {
  const modules = join(ROOT, 'node_modules');
  // A linked folder belongs to another checkout, and `npm ci` would empty it.
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  const isCurrent = ([name, version]) =>
    existsSync(join(modules, name, 'package.json')) && manifestIn(join(modules, name)).version === version;
  if (Object.entries(manifestIn(ROOT).devDependencies).every(isCurrent)) return;
  // A global install from git hands its own settings down.
  run('npm', ['ci', '--global=false', '--include=dev', '--no-audit', '--no-fund']);
}

/** Root on Debian gets the missing ones installed; anyone else is told what they are. */
export function installSystemPackages() {
  if (!onPath('dpkg-query')) return;
  const missing = readFileSync(join(ROOT, '.ci/packages'), 'utf8')
    .replace(/#.*/g, '')
    .match(/\S+/g)
    .filter((name) => !/ok installed/.test(spawnSync('dpkg-query', ['-W', '-f=${Status}', name]).stdout));
  if (missing.length === 0) return;
  if (process.getuid() !== 0) {
    console.warn(`Some tests need programs that may be missing: sudo apt-get install ${missing.join(' ')}`);
    return;
  }
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run('apt-get', ['update', '-qq'], { env });
  run('apt-get', ['install', '-qq', '-y', '--no-install-recommends', ...missing], { env });
}

/** Runs the script that a package installs as a command. */
export function runTool(script, args, options) {
  run(process.execPath, [join(ROOT, 'node_modules', script), ...args], options);
}
