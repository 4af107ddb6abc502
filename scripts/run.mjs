import { spawnSync } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Runs a program in the checkout with its output on show, and throws unless it succeeds. */
export function run(program, args, options = {}) {
  // On Windows npm and `code` are batch files, which only a shell can start.
  const shell = process.platform === 'win32' && !program.endsWith('.exe');
  const { status, signal, error } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', shell, ...options });
  if (status !== 0) throw new Error(`${[program, ...args].join(' ')} failed: ${error?.message ?? signal ?? status}`);
}

/** The first of `names` that is on PATH. */
export function onPath(...names) {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))))
    .find(isExecutable);
}

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
